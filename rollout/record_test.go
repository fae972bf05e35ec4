package rollout

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
)

func TestAStatusThatAnotherControllerWroteOutranksTheRecord(t *testing.T) {
	ro, objects := updating("{steps: [{pause: {}}]}", 0)
	ro.Status = *nextStatus(ro, objects...)
	if stored := record.Load(&ro.Status); stored.StableHash != "old" {
		t.Fatalf("the record has %+v", stored.History)
	}
	ro.Status.StableRS = "new"
	if stored := record.Load(nextStatus(ro, objects...)); stored.StableHash != "new" {
		t.Errorf("after another controller has promoted the revision, the record has %+v", stored.History)
	}
}

func TestWhatStandsInForAStableThatIsGone(t *testing.T) {
	for name, test := range map[string]struct {
		aborted       bool
		standIn, want string
	}{
		"the oldest that runs":     {false, "", "first"},
		"but none that is aborted": {true, "", "second"},
		"and one that has served":  {false, "second", "second"},
	} {
		ro, _ := updating("{steps: [{pause: {}}]}", 0)
		first, second := newSet(ro, 1, "first", "web:first", 2, 2), newSet(ro, 2, "second", "web:second", 2, 2)
		ro.Status.Abort = true
		stored := record.Record{History: record.History{StableHash: "old", StandIn: test.standIn}, Update: record.Update{Hash: "new"}}
		if test.aborted {
			stored.Withdraw("first")
		}
		ro.Status.Conditions = []v1alpha1.Condition{{Type: "trafficshift/Record", Message: record.Encode(&stored, &ro.Status)}}
		if got := record.Load(nextStatus(ro, first, second, newSet(ro, 3, "new", "", 0, 0))).StandIn; got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestATakeoverWhoseServicesDoNotDecodeMovesNothing(t *testing.T) {
	ro, objects := updating("{}", 1)
	ro = edited(ro, "{spec: {strategy: {canary: {canaryService: [web]}}}}")
	ro.Status.Abort = true
	writes := must(Next(stateOf(ro, objects...), epoch, Options{})).Changes.Writes
	if len(writes) != 1 || !strings.Contains(writes[0].Reason, "canaryService") {
		t.Errorf("got %+v", writes)
	}
}

func TestAWorkloadThatLacksPodsIsGuardedByAllItsReplicaSets(t *testing.T) {
	ro := edited(newRollout(2, "{}"), "{spec: {template: null, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}")
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "web", UID: "d"}, Spec: appsv1.DeploymentSpec{Template: newRollout(2, "{}").Spec.Template}}
	ro.Spec.Replicas = nil
	empty := owned[appsv1.ReplicaSet](kinds.Deployment, d, "web-empty", "spec: {replicas: 0}")
	if guards := guardsOf(must(Next(stateOf(ro, d, empty), epoch, Options{})).Changes); !slices.Contains(guards, "ReplicaSet/web-empty@1") {
		t.Errorf("the guards are %v", guards)
	}
}
