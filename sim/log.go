package sim

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/traffic"
)

// log collects a timeline.
type log struct {
	entries []Entry
	// waits are the messages of each Rollout's last plan without writes.
	waits map[object.Key][]string
	// snapshots show world.
	world     object.World
	snapshots []Snapshot
}

func (r *Run) record(kind EntryKind, text string, write *patch.Write) {
	if r.log != nil {
		r.log.entries = append(r.log.entries, Entry{At: r.Elapsed(), Kind: kind, Text: text, Write: write, Rollouts: r.snapshots()})
	}
}

func (r *Run) logWaits(key object.Key, waits []traffic.Wait) {
	if r.log == nil {
		return
	}
	var messages []string
	for _, wait := range waits {
		if messages = append(messages, wait.Message); !slices.Contains(r.log.waits[key], wait.Message) {
			r.record(EntryWait, wait.Message, nil)
		}
	}
	r.log.waits[key] = messages
}

func (r *Run) logPods() {
	if r.log == nil || len(r.log.entries) == 0 {
		return
	}
	was := r.log.entries[len(r.log.entries)-1].Rollouts
	if !slices.EqualFunc(was, r.snapshots(), func(a, b Snapshot) bool { return reflect.DeepEqual(a.Versions, b.Versions) }) {
		r.record(EntryPods, "", nil)
	}
}

// logWrite records a write that was planned for a Rollout, if owner names one.
func (r *Run) logWrite(before object.World, owner object.Key, w *patch.Write) {
	if i := slices.Index(r.rollouts, owner); r.log != nil && i >= 0 && slices.Equal(before, r.log.world) {
		// The other Rollouts look as they did.
		r.log.world, r.log.snapshots = r.cluster.World, slices.Clone(r.log.snapshots)
		r.log.snapshots[i] = SnapshotOf(r.drawn(i), dataplane.ViewOf(r.cluster.World))
	}
	r.record(EntryWrite, w.Reason, w)
}

// drawn returns the i-th Rollout as its spec has it.
func (r *Run) drawn(i int) dataplane.App {
	if live := r.cluster.World.Get(r.rollouts[i]); live != nil {
		return dataplane.AppOf(r.cluster.World, live)
	}
	return r.App(i)
}

func (r *Run) snapshots() []Snapshot {
	w := r.cluster.World
	if r.log.snapshots != nil && slices.Equal(w, r.log.world) {
		return r.log.snapshots
	}
	r.log.world, r.log.snapshots = w, nil
	view := dataplane.ViewOf(w)
	for i, key := range r.rollouts {
		snapshot := SnapshotOf(r.drawn(i), view)
		if w.Get(key) == nil {
			snapshot.Phase = ""
		}
		r.log.snapshots = append(r.log.snapshots, snapshot)
	}
	return r.log.snapshots
}

// SnapshotOf shows a Rollout as an up-to-date proxy sees it.
func SnapshotOf(app dataplane.App, view dataplane.View) Snapshot {
	legs := app.Traffic(view).Legs
	s := Snapshot{Rollout: app.Key.Ref(), Phase: string(app.Rollout.Status.Phase), Unserved: legs.Unserved()}
	if app.BlueGreen != nil {
		s.Active, s.Preview = reachedBy(view, app.Active()), reachedBy(view, app.Preview())
	}
	for _, pod := range view.Pods {
		if !app.Has(pod) && !app.Tries(pod) {
			continue
		}
		name := VersionName(pod)
		i, found := slices.BinarySearchFunc(s.Versions, name, func(v Version, name string) int { return strings.Compare(v.Name, name) })
		if !found {
			share := legs.Share(func(p *dataplane.Pod) bool { return p.Image == pod.Image && VersionName(p) == name })
			s.Versions = slices.Insert(s.Versions, i, Version{Name: name, Image: pod.Image, Share: share})
		}
		s.Versions[i].Ready++
	}
	return s
}

// reachedBy names the versions behind a Service.
func reachedBy(view dataplane.View, service object.Key) string {
	if service.Name == "" {
		return ""
	}
	var names []string
	for _, leg := range view.Send(&dataplane.Request{Router: service}).Legs {
		for _, pod := range leg.Pods {
			names = append(names, VersionName(pod))
		}
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(slices.Compact(names), " and "), "no pods")
}

// VersionName returns the [Version.Name] of a pod.
func VersionName(pod *dataplane.Pod) string {
	switch {
	case pod.Under(object.Experiment):
		return pod.Image + " (" + pod.Set.Meta.Annotations[dataplane.ArmAnnotation] + ")"
	case pod.Under(object.Deployment):
		return pod.Image + " (Deployment)"
	}
	return pod.Image
}
