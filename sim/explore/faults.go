package explore

import (
	"bytes"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// stall outlasts a settle time, so that waiting one out does not hide it.
func (g *group) stall() scenario.Duration {
	return scenario.Duration(g.scenario.LongestSettle() + time.Second)
}

// fault is a step that the fault-free run does not take.
type fault struct {
	step scenario.Step
	// also, if set, is a second step of the same fault.
	also *scenario.Step
	// kind is that of the object that the step changes or, if it waits, of the
	// change that it waits for.
	kind string
	// waits marks a stall or a cut, which act on what happens next.
	waits bool
}

// faults lists what can be injected at a node.
func (x *search) faults(n *node) []fault {
	g := n.group
	all := slices.Concat(g.podFaults(n), g.userFaults(n), g.analysisFaults(n), g.reverts(n))
	if (n.calm || x.Everywhere) && !x.Passing {
		all = slices.Concat(all, g.hindrances(n), g.deletions(n), g.edits(n), g.rolloutFaults(n), lastingSickness(all))
	}
	if len(n.awaited) > 0 {
		// A stall that waits on is the same as one that comes later.
		all = slices.DeleteFunc(all, func(f fault) bool { return len(n.awaited) > 1 || f.kind != n.awaited[0] })
		if !n.next.triggers(n.awaited) {
			return all
		}
	}
	var awaitable []fault
	if x.round < x.Faults && len(n.awaited) == 0 {
		awaitable = all
	}
	return append(all, g.controllerFaults(n, awaitable)...)
}

func (g *group) podFaults(n *node) []fault {
	w := n.run.World()
	wanted := map[string]int{}
	for _, o := range w.All(object.ReplicaSet) {
		spec := &object.As[appsv1.ReplicaSet](o).Spec
		wanted[object.Image(&spec.Template.Spec)] += int(*spec.Replicas)
	}
	var faults []fault
	serving := dataplane.Serving(w)
	for _, image := range slices.Sorted(maps.Keys(wanted)) {
		// All pods fail, or one that is ready dies, or the last never starts.
		ready := dataplane.Count(serving, dataplane.OfImage(image))
		for _, most := range slices.Compact([]int{0, max(0, ready-1), max(0, wanted[image]-1)}) {
			if most < min(wanted[image], n.run.Startup(image).AtMost) {
				faults = append(faults, fault{step: scenario.Step{Images: map[string]scenario.Behaviour{image: {AtMost: &most}}}, kind: object.ReplicaSet})
			}
		}
	}
	if n.next.cured {
		return append(faults, fault{step: scenario.Step{Wait: new(deadline(n) + g.stall())}})
	}
	if cure := n.run.Cure(); cure != nil {
		faults = append(faults, fault{step: *cure, kind: object.ReplicaSet})
	}
	return faults
}

func deadline(n *node) scenario.Duration {
	var longest int32
	for _, o := range n.run.World().All(n.group.scenario.OwnKind.RolloutKind()) {
		if seconds := object.As[v1alpha1.Rollout](o).Spec.ProgressDeadlineSeconds; seconds != nil {
			longest = max(longest, *seconds)
		} else {
			longest = max(longest, 600)
		}
	}
	return scenario.Duration(time.Duration(longest) * time.Second)
}

func (g *group) userFaults(n *node) []fault {
	var faults []fault
	for i, key := range g.scenario.Rollouts() {
		if n.liveRollout(key) == nil {
			continue
		}
		app := n.run.App(i)
		add := func(possible bool, kind string, step scenario.Step) {
			if possible {
				faults = append(faults, fault{step: g.scenario.StepFor(i, step), kind: kind})
			}
		}
		command := func(possible bool, name string) { add(possible, key.Kind, scenario.Step{Do: name}) }
		spec, status := &app.Rollout.Spec, &app.Rollout.Status
		updating := status.CurrentPodHash != status.StableRS
		command(updating, scenario.Promote)
		command(updating && !status.PromoteFull, scenario.PromoteFull)
		command(!status.Abort, scenario.Abort)
		command(status.Abort, scenario.Retry)
		if paths := app.Rollout.Paths; paths == nil || paths.Spec != "" {
			command(!spec.Paused, scenario.Pause)
			command(spec.Paused, scenario.Resume)
			command(spec.RestartAt == nil, scenario.Restart)
		}
		if own := g.scenario.OwnKind; own == nil || own.ReplicasPath != "" {
			add(true, key.Kind, scenario.Step{Scale: new(app.Replicas() + 1)})
			add(app.Replicas() > 0, key.Kind, scenario.Step{Scale: new(app.Replicas() - 1)})
		}
		first := dataplane.AppOf(g.written, g.written.Get(key)).Image()
		second := scenario.NextImage(first)
		for _, image := range []string{first, second, scenario.NextImage(second)} {
			if first != "" && image != app.Image() && (n.updated || image == second) {
				add(true, app.Workload.Kind, scenario.Step{SetImage: image})
			}
		}
	}
	return faults
}

// reverts put an object back as Git has it. A Rollout is put back by the faults
// that change its image and its size.
func (g *group) reverts(n *node) []fault {
	var faults []fault
	for _, written := range g.written {
		live, ref := n.run.World().Get(written.Key), scenario.Selection{g.scenario.RefTo(written.Key)}
		if live == nil || bytes.Equal(live.Spec(), written.Spec()) && (live.Kind != object.Ingress && live.Proxy == nil || maps.Equal(live.Meta.Annotations, written.Meta.Annotations)) {
			continue
		}
		switch kind := written.Kind; {
		case kind == object.Service, kind == object.Ingress, written.Proxy != nil:
			// Applying would leave the keys that the controller has added.
			faults = append(faults, fault{step: scenario.Step{Replace: ref}, kind: kind})
		case kind == object.Deployment, slices.Contains(object.RoutingKinds, kind):
			faults = append(faults, fault{step: scenario.Step{Apply: ref}, kind: kind})
		}
	}
	return faults
}

// controllerFaults cuts the next plan after each write, and makes the cache miss
// each kind of change that the next move, or one of the other faults, makes.
func (g *group) controllerFaults(n *node, others []fault) []fault {
	var faults []fault
	for i := 1; i < n.next.inPlan && !slices.Contains(n.awaited, ""); i++ {
		faults = append(faults, fault{step: scenario.Step{Cut: n.next.writes - n.next.inPlan + i}, waits: true})
	}
	kinds := slices.Clone(n.next.kinds)
	for _, f := range others {
		kinds = append(kinds, f.kind)
	}
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		if kind != "" && !n.run.Stalled(kind) {
			faults = append(faults, fault{step: scenario.Step{Stall: map[string]scenario.Duration{object.TypeOf(kind).Plural: g.stall()}}, kind: kind, waits: true})
		}
	}
	return faults
}
