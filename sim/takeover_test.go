package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// These tests go by what users can observe, and never by how the controller remembers.

// untilRest outlasts every settle time, and no delay or deadline of a frozen cluster.
var untilRest = scenario.Step{Wait: new(scenario.Duration(4 * time.Minute))}

// observed is what a takeover must leave as it is.
type observed struct {
	Objects map[string]observedObject
	Update  observedUpdate
}

type observedObject struct {
	UID                 string
	Labels, Annotations map[string]string
	Spec, Phase         any
}

type observedUpdate struct {
	Step                   observedStep
	Current, Stable        string
	Abort                  bool
	AbortedAt              any
	PingPong, BlueGreen    any
	StepRun, BackgroundRun any
	Experiment             any
}

type observedStep struct {
	Index           *int32
	Phase           v1alpha1.RolloutPhase
	Pauses          []v1alpha1.PauseCondition
	ControllerPause bool
}

func observe(w object.World) observed {
	field := func(o *object.Object, path ...string) any {
		value, _, _ := unstructured.NestedFieldNoCopy(o.Tree(), path...) // nil if absent
		return value
	}
	ro := w.All(object.Rollout)[0]
	status := object.As[v1alpha1.Rollout](ro).Status
	seen := observed{Objects: map[string]observedObject{}, Update: observedUpdate{
		Step:    observedStep{status.CurrentStepIndex, status.Phase, status.PauseConditions, status.ControllerPause},
		Current: status.CurrentPodHash, Stable: status.StableRS, Abort: status.Abort, AbortedAt: field(ro, "status", "abortedAt"),
		PingPong: field(ro, "status", "canary", "stablePingPong"), BlueGreen: field(ro, "status", "blueGreen"),
		StepRun:       field(ro, "status", "canary", "currentStepAnalysisRunStatus"),
		BackgroundRun: field(ro, "status", "canary", "currentBackgroundAnalysisRunStatus"),
		Experiment:    field(ro, "status", "canary", "currentExperiment"),
	}}
	for _, o := range w {
		each := observedObject{UID: string(o.Meta.UID), Labels: withoutOwnKeys(o.Meta.Labels), Annotations: withoutOwnKeys(o.Meta.Annotations), Spec: field(o, "spec")}
		delete(each.Annotations, upstreamALBMark)
		if o != ro {
			each.Phase = field(o, "status", "phase")
		}
		seen.Objects[o.String()] = each
	}
	return seen
}

func TestTakeoverRestartsNoPodMovesNoTrafficAndReplaysNoStep(t *testing.T) {
	for _, c := range frozenClusters(t) {
		t.Run(c.String(), func(t *testing.T) {
			r := c.takeOver(t)
			before, options := observe(r.World()), cmp.Options{cmpopts.EquateEmpty()}
			wantStep := before.Update.Step.Index
			if c.name == "weight-not-yet-reported" {
				// Its step is done, and the pause after that is due.
				wantStep, options = new(*wantStep+1), append(options, cmpopts.IgnoreTypes(observedStep{}))
			}
			r.OnChange = func(w object.World) {
				if diff := cmp.Diff(before, observe(w), options); diff != "" {
					t.Fatalf("%s after the takeover (-before +after):\n%s", r.cluster.Now.Sub(c.at), diff)
				}
			}
			r.do(untilRest)
			if diff := cmp.Diff(wantStep, r.rollout().Status.CurrentStepIndex); diff != "" {
				t.Errorf("the step at rest (-want +got):\n%s", diff)
			}
			writes := r.Writes()
			if r.do(scenario.Step{Handover: true}, scenario.Step{Run: 1}); r.Writes() > writes {
				t.Errorf("not at rest: %+v", r.plans[len(r.plans)-1].Changes.Writes)
			}
		})
	}
}

// offStable describes each share of the requests that is unanswered, or that
// reaches the revision under test or an experiment's arm.
func offStable(w object.World) (shares []string) {
	view, app := dataplane.ViewOf(w), dataplane.AppOf(w, w.All(object.Rollout)[0])
	var entries []object.Key
	for _, o := range w {
		// NGINX's canary Ingress, which the Rollout owns, takes no request by itself.
		if dataplane.RouterOf(o) != nil && o.Owner() == nil {
			entries = append(entries, o.Key)
		}
	}
	if entries == nil {
		entries = []object.Key{app.Entry(view.Routing)}
	}
	isOnTrial := func(p *dataplane.Pod) bool { return p.Hash() == app.Rollout.Status.CurrentPodHash || app.Tries(p) }
	for _, entry := range entries {
		for _, route := range view.Routing.Routes(entry) {
			outcome := view.Follow(route)
			if share := outcome.Legs.Unserved() + outcome.Legs.Share(isOnTrial) + outcome.Mirrors.Share(isOnTrial); share > 0 {
				shares = append(shares, fmt.Sprintf("%.0f%% of %s %s", share, entry, route.Name))
			}
		}
	}
	return shares
}

func TestAbortAtTakeoverLandsInTheFirstPlan(t *testing.T) {
	notYetActive := []string{"blue-green-paused", "blue-green-approved", "blue-green-fast-rollback"}
	for _, c := range frozenClusters(t) {
		stableIsDead := c.name == "blue-green-withheld"
		if status := c.takeOver(t).rollout().Status; status.Abort || status.CurrentPodHash == status.StableRS || stableIsDead {
			continue
		}
		t.Run(c.String(), func(t *testing.T) {
			r := c.takeOver(t)
			if shares := offStable(r.World()); (len(shares) == 0) != slices.Contains(notYetActive, c.name) {
				t.Fatalf("before the abort, off stable: %q", shares)
			}
			r.do(scenario.Step{Do: scenario.Abort}, scenario.Step{Run: 1})
			first, written := r.plans[0], map[patch.Ref]int{}
			for _, w := range first.Changes.Writes {
				if written[w.Target]++; written[w.Target] > 1 && slices.Contains(object.RoutingKinds, w.Target.Kind) {
					t.Errorf("%s is written again: %s", w.Target, w.Reason)
				}
			}
			if c.name == "no-router-paused" {
				// Only pods can move its traffic, and stable's have to start first.
				stable := r.World().Get(object.Key{Kind: object.ReplicaSet, Namespace: "default", Name: "web-" + r.rollout().Status.StableRS})
				if *object.As[appsv1.ReplicaSet](stable).Spec.Replicas != *r.rollout().Spec.Replicas {
					t.Errorf("the first plan does not scale stable up; it waits for %+v", first.Waits)
				}
			} else if shares := offStable(r.World()); len(shares) > 0 {
				t.Errorf("after the first plan, off stable: %q; it waits for %+v", shares, first.Waits)
			}
			r.do(untilRest)
			if shares, status := offStable(r.World()), r.rollout().Status; len(shares) > 0 || !status.Abort || status.Phase != v1alpha1.RolloutDegraded {
				t.Errorf("at rest the phase is %s, abort is %t, and off stable: %q", status.Phase, status.Abort, shares)
			}
		})
	}
}

func TestRollbackWindowOutlivesTakeover(t *testing.T) {
	for _, c := range frozenClusters(t) {
		if !strings.HasSuffix(c.name, "rollback-window") {
			continue
		}
		// Nobody promotes, so only an update that skips its pause turns Healthy.
		want := map[string]v1alpha1.RolloutPhase{"v1": v1alpha1.RolloutHealthy, "v2": v1alpha1.RolloutHealthy, "v4": v1alpha1.RolloutHealthy, "v6": v1alpha1.RolloutPaused}
		// The other forms store nothing that tells an aborted revision from one that was stable.
		if c.form == "format-2" {
			want["v3"] = v1alpha1.RolloutPaused
		}
		for version, phase := range want {
			for moment, before := range map[string][]scenario.Step{"at-once": nil, "later": {untilRest}} {
				t.Run(c.String()+"/"+version+"-"+moment, func(t *testing.T) {
					r := c.takeOver(t)
					was := r.rollout().Status.StableRS
					r.do(append(before, scenario.Step{SetImage: "web:" + version}, untilRest)...)
					if status := r.rollout().Status; status.Phase != phase || status.CurrentPodHash == was {
						t.Errorf("revision %s is %s (%s), want a new one that is %s", status.CurrentPodHash, status.Phase, status.Message, phase)
					}
				})
			}
		}
	}
}

func TestApprovalOutlivesTakeover(t *testing.T) {
	for _, c := range frozenClusters(t) {
		if c.name != "blue-green-approved" && c.name != "blue-green-fast-rollback" {
			continue
		}
		t.Run(c.String(), func(t *testing.T) {
			r := c.takeOver(t)
			current := r.rollout().Status.CurrentPodHash
			r.do(untilRest, scenario.Step{Images: map[string]scenario.Behaviour{"web:v1": {}, "web:v2": {}}}, untilRest)
			if status := r.rollout().Status; status.Phase != v1alpha1.RolloutHealthy || status.StableRS != current {
				t.Errorf("with all its pods ready, revision %s is %s: %s", current, status.Phase, status.Message)
			}
		})
	}
}
