package rollout

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/internal/steps"
	"github.com/trafficshift/trafficshift/rollout/internal/accept"
	"github.com/trafficshift/trafficshift/rollout/internal/canary"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/strategy"
	"github.com/trafficshift/trafficshift/traffic"
)

// vectors are what upstream's own functions returned for made-up inputs.
type vectors struct {
	PodHash []struct {
		Name, Hash, HashV18  string
		Template             corev1.PodTemplateSpec
		HashByCollisionCount map[string]string
	}
	StepHash []struct {
		Name, Hash, HashV18 string
		Steps               []v1alpha1.Step
	}
	BasicReplicas, RoutedReplicas []replicaVector
}

type replicaVector struct {
	ID              int
	Replicas        int32
	Canary          *v1alpha1.CanaryStrategy
	Status          v1alpha1.RolloutStatus
	NewRS, StableRS *pods
	OtherRSs        []pods
	Want, Settled   *counts
	AtDesired       bool

	MaxSurge, MaxUnavailable int32
}

type pods struct{ Replicas, Available int32 }

type counts struct{ Canary, Stable int32 }

func readVectors(t *testing.T) (v vectors) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile("../testdata/vectors/upstream.json")), &v); err != nil {
		t.Fatal(err)
	}
	if len(v.PodHash) == 0 || len(v.StepHash) == 0 || len(v.BasicReplicas) == 0 || len(v.RoutedReplicas) == 0 {
		t.Fatal("a kind of vector is missing")
	}
	return v
}

func TestHashVectors(t *testing.T) {
	check := func(name, got, want string) {
		if got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	v := readVectors(t)
	for _, c := range v.PodHash {
		encoded := podtemplate.Encode(&c.Template)
		check(c.Name, encoded.Hash(nil), c.Hash)
		check(c.Name+" in 1.8", encoded.V18().Hash(nil), c.HashV18)
		for count, want := range c.HashByCollisionCount {
			check(c.Name+" after "+count, encoded.Hash(new(int32(must(strconv.Atoi(count))))), want)
		}
	}
	for _, c := range v.StepHash {
		check(c.Name, hashSteps(c.Steps), c.Hash)
		check(c.Name+" in 1.8", canary.HashStepsV18(c.Steps), c.HashV18)
	}
}

// want returns what is live and wanted for a vector's Rollout, with lanes and
// routes as its status says and every delay over.
func (v replicaVector) want(t *testing.T) (traffic.Picture, traffic.Want) {
	t.Helper()
	ro := newRollout(v.Replicas, "{}")
	ro.Spec.Strategy.Canary, ro.Status = v.Canary, v.Status
	ro.Status.CurrentStepHash = hashSteps(v.Canary.Steps)
	current := newSet(ro, 100, "new", "", v.NewRS.Replicas, v.NewRS.Available)
	objects := []metav1.Object{current}
	if weights := v.Status.Canary.Weights; ro.Status.Abort && weights != nil && weights.Canary.Weight == 0 {
		current.Annotations[replicasets.DeadlineAnnotation] = "2020-01-01T00:00:00Z"
	}
	if v.StableRS != nil {
		objects = append(objects, newSet(ro, 1, "old", "web:old", v.StableRS.Replicas, v.StableRS.Available))
	}
	for i, other := range v.OtherRSs {
		objects = append(objects, newSet(ro, 2+i, fmt.Sprint("other", i), fmt.Sprint("web:", i), other.Replicas, other.Available))
	}
	if routing := v.Canary.TrafficRouting; routing != nil {
		routing.Nginx, routing.Istio = nil, decode[v1alpha1.IstioRouting](bySubsets)
		stable, share := steps.TotalWeight(v.Canary), int32(0)
		if weights := v.Status.Canary.Weights; weights != nil {
			stable, share = weights.Stable.Weight, weights.Canary.Weight
		}
		objects = append(objects, newRule(v.Status.StableRS, "new"), newVirtualService(1, stable, share))
	}
	accepted := accept.Spec(stateOf(ro, objects...).source(Options{}), strategyOf)
	if problem := accepted.FirstProblem(); problem != nil {
		t.Fatal(problem)
	}
	facts, chosen := accepted.Facts, accepted.Strategy
	at := progress.Resume(facts, chosen.StepHash(facts), epoch)
	return chosen.Want(facts, at, strategy.Live(facts, at))
}

// next returns the counts after one plan that moves only pods.
func (v replicaVector) next(t *testing.T) counts {
	t.Helper()
	got := counts{Canary: v.NewRS.Replicas, Stable: v.Want.Stable}
	if v.StableRS != nil {
		got.Stable = v.StableRS.Replicas
	}
	picture, want := v.want(t)
	want.PodsOnly = true
	for _, scale := range must(traffic.Next(picture, want, epoch, traffic.Options{Settle: -1})).Scales {
		switch scale.Hash {
		case "new":
			got.Canary = scale.Replicas
		case "old":
			got.Stable = scale.Replicas
		}
	}
	return got
}

// departure lists vectors for which our counts differ from upstream's.
type departure struct {
	why  string
	ours map[int]counts
}

func checkReplicaVectors(t *testing.T, all []replicaVector, departures ...departure) {
	t.Helper()
	for _, v := range all {
		want, why := *v.Want, "as upstream"
		for _, d := range departures {
			if ours, listed := d.ours[v.ID]; listed {
				if want, why = ours, d.why; ours == *v.Want {
					t.Errorf("vector %d is listed, but does not differ", v.ID)
				}
			}
		}
		if got := v.next(t); got != want {
			t.Errorf("vector %d: got %+v, want %+v (%s)", v.ID, got, want, why)
		}
	}
}

func TestReplicaVectorsWithoutRouter(t *testing.T) {
	all := readVectors(t).BasicReplicas
	for _, v := range all {
		if surge, unavailable := steps.Bounds(v.Canary, v.Replicas); surge != v.MaxSurge || unavailable != v.MaxUnavailable {
			t.Errorf("vector %d: the bounds are %d and %d, want %d and %d", v.ID, surge, unavailable, v.MaxSurge, v.MaxUnavailable)
		}
		_, want := v.want(t)
		got := counts{want.Canary.Pods, want.Stable.Pods}
		if v.StableRS == nil {
			got = counts{want.Stable.Pods, v.Settled.Stable}
		}
		if got != *v.Settled {
			t.Errorf("vector %d: ends at %+v, want %+v", v.ID, got, *v.Settled)
		}
	}
	checkReplicaVectors(t, all,
		departure{
			"G2: a ReplicaSet whose status counts more pods than its spec does not grow, or stopping pods would count as ready",
			map[int]counts{69: {3, 6}, 71: {1, 4}, 82: {1, 7}, 92: {5, 0}, 98: {3, 1}, 99: {7, 3}},
		},
		departure{
			"G5: unready pods make room even while an older ReplicaSet has to keep its ready ones; upstream stops for good",
			map[int]counts{54: {0, 6}, 56: {0, 1}, 76: {1, 6}, 96: {2, 1}},
		},
		departure{"G6: an aborted revision does not wait for an older one's pods to go", map[int]counts{60: {1, 7}}},
		departure{"G8: the room goes to stable while the new pods have left the application far short", map[int]counts{83: {15, 7}}},
	)
}

// Vector 36 is left out of the file as a quirk: upstream documents an abort
// delay of 0 as keeping the canary, but sizes it by the first step.
func TestReplicaVectorsWithRouter(t *testing.T) {
	checkReplicaVectors(t, readVectors(t).RoutedReplicas,
		departure{
			"G2: an aborted canary keeps its pods until its traffic has left",
			map[int]counts{34: {6, 10}, 38: {6, 10}},
		},
		departure{
			"G2: a canary keeps a pod until its lane has left it, which this plan does not do",
			map[int]counts{40: {1, 10}, 74: {1, 10}, 75: {1, 10}},
		},
		departure{
			"G8: stable keeps the pods for the traffic of a canary that has far too few",
			map[int]counts{31: {6, 7}, 32: {10, 7}, 33: {10, 7}, 44: {9, 9}, 45: {10, 9}, 47: {4, 3}, 59: {6, 9}},
		},
		departure{
			"G5: after an abort a dynamic stable gets all its pods at once; sized step by step, one pod that stays unready stalls the abort",
			map[int]counts{
				35: {6, 10}, 39: {6, 10}, 60: {8, 10}, 61: {8, 10}, 62: {8, 10}, 63: {8, 10},
				64: {5, 10}, 65: {5, 10}, 66: {5, 10}, 67: {5, 10}, 68: {5, 10},
			},
		},
	)
}

func TestThresholdVectors(t *testing.T) {
	departures := map[int]string{
		80: "G2: a threshold of 0 still needs one ready pod",
		83: "G5: a threshold above the pod count is met by all the pods",
	}
	checked := 0
	for _, v := range readVectors(t).RoutedReplicas {
		if v.Canary.ReplicaProgressThreshold == nil {
			continue
		}
		checked++
		want := v.AtDesired != (departures[v.ID] != "")
		if got := v.NewRS.Available >= steps.Required(v.Canary.ReplicaProgressThreshold, v.NewRS.Replicas); got != want {
			t.Errorf("vector %d: enough pods: %v, want %v %s", v.ID, got, want, departures[v.ID])
		}
	}
	if checked == 0 {
		t.Error("no vector has a threshold")
	}
}
