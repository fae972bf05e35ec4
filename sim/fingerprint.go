package sim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Where the planner keeps its state. A fingerprint must make the times relative.
const (
	recordCondition   = "trafficshift/Record"
	refusedCondition  = "trafficshift/Refused"
	retreatsMark      = "trafficshift/retreats"
	scaleDownDeadline = "scale-down-deadline"
	// Annotations with counterPrefix number revisions and generations.
	counterPrefix = "rollout.argoproj.io/"
	defaultDelay  = 30 * time.Second
)

var seed = maphash.MakeSeed()

// digest is a hash of a sequence. Adding digests makes one of a set.
type digest uint64

func (d digest) number(n int64) digest {
	return digest(maphash.Comparable(seed, [2]uint64{uint64(d), uint64(n)})) //nolint:gosec // only the bits matter
}
func (d digest) and(other digest) digest { return d.number(int64(other)) } //nolint:gosec // only the bits matter
func (d digest) bytes(b []byte) digest   { return d.and(digest(maphash.Bytes(seed, b))) }

func (d digest) text(texts ...string) digest {
	for _, s := range texts {
		d = d.and(digest(maphash.String(seed, s)))
	}
	return d
}

func (d digest) flags(flags ...bool) digest {
	var bits int64
	for _, flag := range flags {
		if bits <<= 1; flag {
			bits++
		}
	}
	return d.number(bits)
}

func (d digest) labels(labels map[string]string) digest {
	var set digest
	for name, value := range labels {
		set += digest(0).text(name, value)
	}
	return d.and(set)
}

// Fingerprint is equal for runs with the same future. It leaves out versions,
// UIDs, counters, pod names and the parts of a status that are only reports. Of a time it
// keeps only how much of the wait that it starts is left. Of the progress
// deadline, which a search either outlasts or stays far from, it keeps nothing.
func (r *Run) Fingerprint() uint64 {
	d := digest(0).number(int64(r.controller.cut)).text(r.controller.denied...).number(r.left(r.cluster.FrozenUntil, 0))
	for _, c := range r.churns {
		d = d.text(c.kind).number(int64(c.every)).number(r.left(c.next, 0))
	}
	for _, key := range r.toPutBack {
		d = d.text(key.Kind, key.Namespace, key.Name)
	}
	for _, o := range r.cluster.World {
		d += r.digestOf(o)
	}
	for image, startup := range r.cluster.Images {
		d += digest(0).text(image).number(int64(startup.After)).number(int64(startup.AtMost)).flags(slices.Contains(r.incurable, image))
	}
	for _, f := range r.cache {
		late := digest(0).text(f.kind).number(int64(f.lag)).number(int64(f.stall)).number(r.left(f.resume, 0))
		for _, o := range f.seen {
			late += r.digestOf(o)
		}
		d += late.flags(len(f.pending) > 0)
	}
	for _, old := range r.judge.Stale(r.cluster.Now) {
		d += digest(0).text(old.ID.Kind, old.ID.Name, old.ID.Subset, old.Lane.Service, old.Rules()).labels(old.Selector).number(r.left(old.Until, 0))
	}
	for i := range r.rollouts {
		d = d.bytes(r.judge.AppendMemory(make([]byte, 0, 128), r.cluster.World, i, r.cluster.Now))
	}
	return uint64(d)
}

// left returns what remains of a wait.
func (r *Run) left(start time.Time, length time.Duration) int64 {
	return int64(max(0, start.Add(length).Sub(r.cluster.Now)))
}

func (r *Run) leftSince(start *metav1.Time, length time.Duration) int64 {
	if start == nil {
		return -1
	}
	return r.left(start.Time, length)
}

func (r *Run) digestOf(o *object.Object) digest {
	if o.Kind == object.Pod {
		return r.digestPod(o)
	}
	d := digest(0).text(o.Kind, o.Namespace, o.Name).labels(o.Meta.Labels).text(o.Meta.Finalizers...).flags(o.Meta.DeletionTimestamp == nil, o.Owner() == nil)
	for name, value := range o.Meta.Annotations {
		switch {
		case name == scaleDownDeadline:
			deadline, _ := time.Parse(time.RFC3339, value) // a malformed one has passed
			d += digest(0).number(r.left(deadline, 0))
		case name == retreatsMark:
			d += r.digestRetreats(value)
		case !strings.HasPrefix(name, counterPrefix) && name != object.ChurnAnnotation:
			d += digest(0).text(name, value)
		}
	}
	if object.IsRollout(o.Kind) {
		// The time of a restart counts only by which pods are older.
		head, tail, _ := bytes.Cut(o.Spec(), []byte(`"restartAt":"`))
		_, tail, _ = bytes.Cut(tail, []byte(`"`))
		return d.bytes(head).bytes(tail).and(r.digestRollout(dataplane.AppOf(r.cluster.World, o)))
	}
	switch v := o.Value().(type) {
	case *appsv1.ReplicaSet:
		return d.number(int64(*v.Spec.Replicas)).labels(v.Spec.Template.Labels).flags(v.Status.ObservedGeneration == v.Generation).
			number(int64(v.Status.Replicas)).number(int64(v.Status.ReadyReplicas)).number(int64(v.Status.AvailableReplicas))
	case *appsv1.Deployment:
		d = d.flags(v.Status.ObservedGeneration == v.Generation)
	case *v1alpha1.AnalysisRun:
		d = d.text(string(v.Status.Phase))
		for _, result := range v.Status.MetricResults {
			d = d.number(int64(result.Count)).number(int64(result.Failed)).number(int64(len(result.Measurements)))
		}
	case *v1alpha1.Experiment:
		d = d.and(r.digestExperiment(v))
	}
	return d.bytes(o.Spec())
}

func (r *Run) digestPod(o *object.Object) digest {
	pod := object.As[corev1.Pod](o)
	d := digest(0).text(o.Namespace).labels(pod.Labels).labels(pod.Annotations).flags(pod.DeletionTimestamp == nil)
	var minReady time.Duration
	if set := r.cluster.World.OwnerOf(o); set != nil && set.Kind == object.ReplicaSet {
		minReady = time.Duration(object.As[appsv1.ReplicaSet](set).Spec.MinReadySeconds) * time.Second
		if ro := object.As[v1alpha1.Rollout](r.cluster.World.OwnerOf(set)); ro != nil && pod.CreationTimestamp.Before(ro.Spec.RestartAt) {
			d = d.text("to be restarted")
		}
	}
	d = d.number(r.left(pod.CreationTimestamp.Time, r.cluster.Startup(object.Image(&pod.Spec)).After))
	for _, c := range pod.Status.Conditions {
		d = d.text(string(c.Type), string(c.Status))
	}
	if ready := object.PodCondition(pod, corev1.PodReady); ready != nil {
		d = d.number(r.left(ready.LastTransitionTime.Time, minReady))
	}
	for _, target := range o.Targets {
		d = d.text(target.Ingress, target.Service).flags(target.Healthy)
	}
	return d
}

func (r *Run) digestRollout(app dataplane.App) digest {
	spec, status := &app.Rollout.Spec, &app.Rollout.Status
	d := digest(0).number(int64(app.Step())).
		flags(spec.RestartAt.Equal(status.RestartedAt), status.Abort, status.PromoteFull, status.ControllerPause).
		text(status.CurrentPodHash, status.CurrentStepHash, status.StableRS, status.Canary.StablePingPong, status.Canary.CurrentExperiment).
		number(r.leftSince(status.AbortedAt, 0))
	d = d.text(status.BlueGreen.ActiveSelector).flags(status.BlueGreen.ScaleUpPreviewCheckPoint)
	for _, run := range []*v1alpha1.CurrentAnalysisRun{
		status.Canary.CurrentStepAnalysisRunStatus, status.Canary.CurrentBackgroundAnalysisRunStatus,
		status.BlueGreen.PrePromotionAnalysisRunStatus, status.BlueGreen.PostPromotionAnalysisRunStatus,
	} {
		if d = d.flags(run == nil); run != nil {
			d = d.text(run.Name, string(run.Status))
		}
	}
	for _, record := range status.Canary.StepPluginStatuses {
		if d = d.number(int64(record.Index)).text(string(record.Phase)); !record.Phase.Finished() {
			d = d.number(r.leftSince(record.StartedAt, cmp.Or(time.Duration(r.scenario.Plugins[record.Name].After), r.patience())))
		}
	}
	for _, pause := range status.PauseConditions {
		length, _ := pauseLength(app)
		d = d.text(string(pause.Reason)).number(r.left(pause.StartTime.Time, length))
	}
	for _, c := range status.Conditions {
		if c.Reason == "ProgressDeadlineExceeded" || c.Type == refusedCondition {
			d = d.text(c.Reason)
		}
	}
	return d.and(r.digestRecord(recordOf(app.Rollout)))
}

// record is the planner's, less its counters and what it has for the progress deadline.
type record struct {
	spec              string
	Accepted, History json.RawMessage
	Update            struct {
		Step                    int64
		Aborted, Approved, Fast bool
	}
	Seen     string
	Retreats string
}

func recordOf(ro *v1alpha1.Rollout) (stored record) {
	line, spec, _ := strings.Cut(messageOf(ro, recordCondition), "\n")
	stored.spec = spec
	_ = json.Unmarshal([]byte(line), &stored) // a missing one is empty
	return stored
}

func (r *Run) digestRecord(stored record) digest {
	d := digest(0).text(stored.spec).bytes(stored.Accepted).bytes(stored.History).number(stored.Update.Step).flags(stored.Update.Aborted, stored.Update.Approved, stored.Update.Fast)
	// A sign that is late keeps values past their time.
	signed := strings.Contains(stored.Seen, "^")
	for item := range strings.FieldsSeq(stored.Seen) {
		value, after, _ := strings.Cut(item, "@")
		at, _ := time.Parse(time.RFC3339Nano, after) // a malformed one has passed
		switch left := r.left(at, r.scenario.LongestSettle()); {
		case strings.Contains(value, ">"):
			d = d.text(value).flags(r.seesVersions(after))
		case left > 0 || signed || !strings.Contains(value, "<"):
			d = d.text(value).number(left)
		}
	}
	return d
}

// digestRetreats leaves out the versions, but for whether a record has taken the marks in.
func (r *Run) digestRetreats(value string) (d digest) {
	var marks map[string]struct {
		Hash, From string
		ByUser     bool
	}
	_ = json.Unmarshal([]byte(value), &marks) // a mangled one counts as none
	for owner, mark := range marks {
		known := slices.ContainsFunc(r.cluster.World, func(o *object.Object) bool {
			return object.IsRollout(o.Kind) && slices.Contains(strings.Fields(recordOf(object.As[v1alpha1.Rollout](o)).Retreats), mark.From)
		})
		d += digest(0).text(owner, mark.Hash).flags(mark.ByUser, known)
	}
	return d
}

func (r *Run) digestExperiment(e *v1alpha1.Experiment) digest {
	duration, _ := time.ParseDuration(e.Spec.Duration) // none is 0
	delay := defaultDelay
	if seconds := e.Spec.ScaleDownDelaySeconds; seconds != nil {
		delay = time.Duration(*seconds) * time.Second
	}
	d := digest(0).text(string(e.Status.Phase)).number(r.leftSince(e.Status.AvailableAt, duration))
	for _, arm := range e.Status.TemplateStatuses {
		if d = d.text(arm.Name, string(arm.Status)); e.Status.Phase.Finished() {
			d = d.number(r.leftSince(arm.LastTransitionTime, delay))
		}
	}
	for _, run := range e.Status.AnalysisRuns {
		d = d.text(run.AnalysisRun, string(run.Phase))
	}
	return d
}

func messageOf(ro *v1alpha1.Rollout, condition string) string {
	for _, c := range ro.Status.Conditions {
		if c.Type == condition {
			return c.Message
		}
	}
	return ""
}

// seesVersions reports whether the controller's cache has routing objects with
// all of some resourceVersions, which are separated by commas.
func (r *Run) seesVersions(versions string) bool {
	left := len(strings.FieldsFunc(versions, func(r rune) bool { return r == ',' })) // an absent object has none
	for _, kind := range r.scenario.RoutingKinds() {
		for _, o := range r.cache.view(kind, r.cluster.World) {
			if strings.Contains(","+versions+",", ","+o.Meta.ResourceVersion+",") {
				left--
			}
		}
	}
	return left <= 0
}
