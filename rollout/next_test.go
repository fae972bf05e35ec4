package rollout

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/canary"
)

func guardsOf(changes patch.Changes) (guards []string) {
	for _, guard := range changes.Guards {
		guards = append(guards, fmt.Sprintf("%s/%s@%s", guard.Object.Kind, guard.Object.Name, guard.ResourceVersion))
	}
	return guards
}

func targetsOf(changes patch.Changes) (targets []string) {
	for _, w := range changes.Writes {
		targets = append(targets, strings.TrimSuffix(fmt.Sprintf("%s %s/%s/%s", w.Verb, w.Target.Kind, w.Target.Name, w.Subresource), "/"))
	}
	return targets
}

// updating returns a Rollout at its first step, from revision "old" to "new".
func updating(canary string, newPods int32) (*v1alpha1.Rollout, []metav1.Object) {
	ro := newRollout(2, canary)
	ro.Status = v1alpha1.RolloutStatus{CurrentPodHash: "new", StableRS: "old", CurrentStepHash: hashSteps(ro.Spec.Strategy.Canary.Steps)}
	return ro, []metav1.Object{newSet(ro, 1, "old", "web:old", 2, 2), newSet(ro, 2, "new", "", newPods, newPods)}
}

func owned[T any, P interface {
	*T
	metav1.Object
}](kind kinds.Kind, owner metav1.Object, name, rest string) P {
	object := P(decode[T](fmt.Sprintf(`{metadata: {namespace: prod, name: %s, resourceVersion: "1", labels: {rollouts-pod-template-hash: new}}, %s}`, name, rest)))
	object.SetOwnerReferences([]metav1.OwnerReference{kind.Controller(owner)})
	return object
}

func TestWhatAPlanIsGuardedBy(t *testing.T) {
	sets := []string{"ReplicaSet/web-old@1", "ReplicaSet/web-new@1"}
	check := func(name string, ro *v1alpha1.Rollout, objects []metav1.Object, want ...string) {
		t.Helper()
		changes := must(Next(stateOf(ro, objects...), epoch, Options{Settle: -1})).Changes
		if diff := cmp.Diff(want, guardsOf(changes)); diff != "" || len(changes.Writes) == 0 {
			t.Errorf("%s, with the writes %v: %s", name, targetsOf(changes), diff)
		}
	}
	const pause = "steps: [{pause: {}}]"
	ro, objects := updating("{"+pause+"}", 0)
	check("a report", ro, objects)

	ro.Spec.RevisionHistoryLimit = new(int32(0))
	ro = atRest(t, ro, objects...)
	check("a plan that does not write the Rollout", ro, append(objects, newSet(ro, 0, "older", "web:older", 0, 0)), "Rollout/web@1")

	ro, objects = updating("{steps: [{setWeight: 50}], stableService: side, trafficRouting: {istio: "+bySubsets+"}}", 1)
	side := newService("side", "{app: web, rollouts-pod-template-hash: old}")
	side.ResourceVersion = "1"
	objects = append(objects, newSet(ro, 0, "older", "web:older", 0, 0), side, newVirtualService(1, 100, 0))
	lanes := []string{"DestinationRule/web@1", "Service/web@1", "Service/side@1"}
	allSets := append([]string{"ReplicaSet/web-older@1"}, sets...)
	check("a shift", ro, append(objects, newRule("old", "new")), slices.Concat(lanes, allSets, []string{"VirtualService/web@1"})...)
	check("a pin after a sync", ro, append(objects, newRule("", "new")), slices.Concat(lanes[1:], []string{"VirtualService/web@1"}, allSets)...)
	ro.Status.StableRS, objects[0].GetAnnotations()[replicasets.StableAnnotation] = "", "1"
	check("recalling stable", ro, append(objects, newRule("old", "new")), slices.Concat(lanes, []string{"VirtualService/web@1"}, allSets)...)

	ro, objects = updating("{}", 2)
	objects[0] = newSet(ro, 1, "old", "web:old", 0, 0)
	check("a promotion", ro, objects, sets...)
	check("giving up a stable revision", ro, objects[1:], sets[1], "ReplicaSet/web-old@")

	ro, objects = updating("{steps: [{analysis: {templates: [{templateName: once}]}}]}", 0)
	run := owned[v1alpha1.AnalysisRun](kinds.Rollout, ro, "web-new-2-0", "spec: {}")
	run.Annotations = map[string]string{analysis.DigestAnnotation: analysis.Digest(ro.Spec.Strategy.Canary.Steps[0].Analysis)}
	check("taking up a run", ro, append(objects, run, newTemplate("once", "{metrics: [{name: m}]}")), append(sets, "AnalysisRun/web-new-2-0@1")...)

	ro, objects = updating("{steps: [{experiment: {templates: [{name: a, specRef: canary}]}}]}", 0)
	ex := owned[v1alpha1.Experiment](kinds.Rollout, ro, "web-new-2-0", "spec: {}")
	check("taking up an experiment", ro, append(objects, ex), append(sets, "Experiment/web-new-2-0@1")...)

	ro, objects = updating("{"+pause+"}", 0)
	ro.Spec.RestartAt = new(metav1.NewTime(epoch))
	for _, name := range []string{"a", "b"} {
		objects = append(objects, owned[corev1.Pod](kinds.ReplicaSet, objects[0], name, `status: {conditions: [{type: Ready, status: "True"}]}`))
		objects[len(objects)-1].SetCreationTimestamp(metav1.NewTime(epoch.Add(-time.Hour)))
	}
	objects[1] = newSet(ro, 2, "new", "", 1, 0)
	check("a shrink during a restart", ro, objects, sets[0], "Pod/a@1")

	ro, objects = updating("{steps: [{setWeight: 50}]}", 0)
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "web", ResourceVersion: "1"}, Spec: appsv1.DeploymentSpec{Template: ro.Spec.Template}}
	ro.Spec.Template, ro.Spec.WorkloadRef = corev1.PodTemplateSpec{}, &v1alpha1.WorkloadRef{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}
	check("growth beside a workload", ro, append(objects, d, owned[appsv1.ReplicaSet](kinds.Deployment, d, "theirs", "spec: {}")),
		sets[0], "Deployment/web@1", "ReplicaSet/theirs@1")
}

func TestEveryWriteCarriesItsTargetsVersion(t *testing.T) {
	ro, objects := updating("{steps: [{setWeight: 50}]}", 0)
	ro.Spec.RevisionHistoryLimit = new(int32(0))
	writes := must(Next(stateOf(ro, append(objects, newSet(ro, 0, "older", "web:older", 0, 0))...), epoch, Options{})).Changes.Writes
	if len(writes) != 4 || writes[3].Verb != patch.Delete {
		t.Fatalf("got %+v", writes)
	}
	for _, w := range writes {
		if body := string(w.Body); !strings.Contains(body, `resourceVersion","value":"1"`) && !strings.Contains(body, `"resourceVersion":"1"`) {
			t.Errorf("%s %s: %s", w.Verb, w.Target, body)
		}
	}
}

func TestOtherInstancesAndDeletedRolloutsAreLeftAlone(t *testing.T) {
	labelled, deleted := newRollout(1, "{}"), newRollout(1, "{}")
	labelled.Labels, deleted.DeletionTimestamp = map[string]string{v1alpha1.InstanceIDLabel: "blue"}, new(metav1.NewTime(epoch))
	for _, c := range []struct {
		ro      *v1alpha1.Rollout
		id      string
		planned bool
	}{{labelled, "blue", true}, {labelled, "", false}, {newRollout(1, "{}"), "blue", false}, {deleted, "", false}} {
		if writes := must(Next(stateOf(c.ro), epoch, Options{InstanceID: c.id})).Changes.Writes; (len(writes) > 0) != c.planned {
			t.Errorf("labels %v with the id %q: %d writes", c.ro.Labels, c.id, len(writes))
		}
	}
}

func TestAHashOfAnotherTemplateIsACollision(t *testing.T) {
	ro := newRollout(1, "{}")
	rs := newSet(ro, 1, podtemplate.Encode(&ro.Spec.Template).Hash(nil), "web:other", 1, 1)
	// Without a digest, the other image may be a webhook's doing.
	if ro = atRest(t, ro, rs); ro.Status.Phase != v1alpha1.RolloutHealthy {
		t.Fatalf("got %s", ro.Status.Message)
	}
	rs.Annotations[replicasets.DigestAnnotation] = "other"
	writes := must(Next(stateOf(ro, rs), epoch, Options{})).Changes.Writes
	if count := patched(ro, writes[0]).Status.CollisionCount; len(writes) != 1 || count == nil || *count != 1 {
		t.Errorf("got %+v", writes)
	}
}

func TestAChecksumOnlySavesTime(t *testing.T) {
	ro := newRollout(1, "{}")
	rs := newSet(ro, 1, podtemplate.Encode(&ro.Spec.Template).Hash(nil), "", 1, 1)
	ro = atRest(t, ro, rs)
	edited := ro.DeepCopy()
	edited.Spec.Template.Annotations = map[string]string{"restarted": "now"}
	for _, checksum := range []string{podtemplate.Checksum(&ro.Spec.Template), "of another release", ""} {
		rs.Annotations[replicasets.ChecksumAnnotation] = checksum
		if writes := must(Next(stateOf(ro, rs), epoch, Options{})).Changes.Writes; len(writes) > 0 {
			t.Errorf("with the checksum %q: %s", checksum, writes[0].Reason)
		}
		if writes := must(Next(stateOf(edited, rs), epoch, Options{})).Changes.Writes; len(writes) != 2 || writes[1].Verb != patch.Create {
			t.Errorf("with the checksum %q, an edit gives %+v", checksum, writes)
		}
	}
}

func TestHashesOfUpstream18StartNothingAgain(t *testing.T) {
	ro, objects := updating("{steps: [{setWeight: 0}, {pause: {}}, {analysis: {templates: [{templateName: once, clusterScope: false}]}}]}", 0)
	// The hash alone finds this ReplicaSet, whose template a webhook has changed.
	hash := podtemplate.Encode(&ro.Spec.Template).V18().Hash(nil)
	objects[1] = newSet(ro, 2, hash, "mirror.example/web:new", 0, 0)
	ro.Status.CurrentPodHash, ro.Status.CurrentStepHash, ro.Status.Abort = hash, canary.HashStepsV18(ro.Spec.Strategy.Canary.Steps), true
	if status := atRest(t, ro, append(objects, newTemplate("once", "{metrics: [{name: m}]}"))...).Status; !status.Abort || status.CurrentPodHash != hash {
		t.Errorf("got %+v", status)
	}
}

// Upstream gives an arm the hash of its source if their templates are the same.
func TestAnArmWithTheStableHashIsNotTakenForIt(t *testing.T) {
	ro, objects := updating("{steps: [{experiment: {templates: [{name: a, specRef: stable}]}}]}", 0)
	ro.Status.Canary.CurrentExperiment = "web-new-2-0"
	ex := owned[v1alpha1.Experiment](kinds.Rollout, ro, "web-new-2-0", "spec: {scaleDownDelaySeconds: 0, templates: [{name: a}]}")
	arm := owned[appsv1.ReplicaSet](kinds.Experiment, ex, "web-new-2-0-a", "spec: {replicas: 1}, status: {availableReplicas: 1}")
	arm.Labels[v1alpha1.HashLabel] = "old"
	want := []string{"patch Rollout/web/status", "patch ReplicaSet/web-new-2-0-a", "patch ReplicaSet/web-old", "patch ReplicaSet/web-new", "create Experiment/web-new-2-0-1", "patch Experiment/web-new-2-0"}
	if diff := cmp.Diff(want, targetsOf(must(Next(stateOf(ro, append(objects, ex, arm)...), epoch, Options{Settle: -1})).Changes)); diff != "" {
		t.Error(diff)
	}
}

func TestStatusFieldsOfOthersSurvive(t *testing.T) {
	ro, objects := updating("{steps: [{pause: {}}]}", 0)
	ro.TypeMeta, ro.Status.Canary.CurrentExperiment = kinds.Rollout.TypeMeta(), "gone"
	ro.Status.Conditions = []v1alpha1.Condition{{Type: "Theirs", Status: corev1.ConditionTrue}}
	stored := as[unstructured.Unstructured](ro)
	status := stored.Object["status"].(map[string]any)
	status["alb"], status["canary"].(map[string]any)["future"] = "kept", "kept"

	after := patched(stored, must(Next(stateOf(stored, objects...), epoch, Options{})).Changes.Writes[0])
	status = after.Object["status"].(map[string]any)
	if diff := cmp.Diff(map[string]any{"future": "kept"}, status["canary"]); diff != "" || status["alb"] != "kept" ||
		conditions.Find(as[v1alpha1.Rollout](after).Status.Conditions, "Theirs") == nil {
		t.Errorf("got %v", status)
	}
}

func TestAFirstRevisionIsStableOnlyWithAllItsPods(t *testing.T) {
	for ready, want := range []string{"", "", "new"} {
		ro := newRollout(2, "{}")
		ro.Status = v1alpha1.RolloutStatus{CurrentPodHash: "new", CurrentStepHash: hashSteps(nil)}
		for _, w := range must(Next(stateOf(ro, newSet(ro, 1, "new", "", 2, int32(ready))), epoch, Options{})).Changes.Writes {
			if w.Target.Kind == "Rollout" {
				ro = patched(ro, w)
			}
		}
		if got := ro.Status.StableRS; got != want {
			t.Errorf("with %d of 2 pods ready, stable is %q, want %q", ready, got, want)
		}
	}
}

func TestAReplicaSetOutlivesItsTerminatingPods(t *testing.T) {
	ro, objects := updating("{}", 2)
	ro.Spec.RevisionHistoryLimit, objects[0] = new(int32(0)), newSet(ro, 1, "old", "web:old", 0, 0)
	pod := owned[corev1.Pod](kinds.ReplicaSet, objects[0], "slow", "spec: {}")
	pod.DeletionTimestamp = new(metav1.NewTime(epoch))
	deletes := func(objects ...metav1.Object) bool {
		plan := must(Next(must(Gather(t.Context(), byKind(objects), ro)), epoch, Options{}))
		return slices.Contains(targetsOf(plan.Changes), "delete ReplicaSet/web-old")
	}
	if deletes(append(objects, pod)...) {
		t.Error("it is deleted by the plan that promotes")
	}
	if ro.Status.StableRS = "new"; deletes(append(objects, pod)...) || !deletes(objects...) {
		t.Error("want it deleted once the pod has gone, and not before")
	}
}

// byKind answers a query with the pods or with all else, as it asks.
type byKind []metav1.Object

func (all byKind) Read(_ context.Context, q patch.Query) ([]metav1.Object, error) {
	return slices.DeleteFunc(slices.Clone(all), func(o metav1.Object) bool {
		_, isPod := o.(*corev1.Pod)
		return isPod != (q.Kind == "Pod")
	}), nil
}

func TestStableGrowsWhateverTheRoutingIs(t *testing.T) {
	ro, objects := updating("{steps: [{pause: {}}], trafficRouting: {istio: "+bySubsets+"}}", 0)
	ro.Spec.Replicas = new(int32(3))
	changes := must(Next(stateOf(ro, append(objects, newRule("old", "old"), newVirtualService(1, 100, 0))...), epoch, Options{Settle: -1})).Changes
	i := slices.IndexFunc(changes.Groups, func(group patch.Group) bool { return group.Name == "scale" })
	if i < 0 || slices.ContainsFunc(changes.Groups[i].Guards, func(ref patch.Ref) bool { return ref.Kind != "ReplicaSet" && ref.Kind != "Rollout" }) {
		t.Errorf("the groups are %+v", changes.Groups)
	}
}
