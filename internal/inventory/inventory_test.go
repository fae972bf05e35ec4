package inventory

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/patch"
)

func TestADumpCleanedOfNamespacesAndUIDsKeepsItsOwners(t *testing.T) {
	documents, err := manifest.Read("dump", strings.NewReader(`
- {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a, namespace: prod}}
- {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: b, uid: "2"}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a-1, ownerReferences: [{kind: Rollout, name: a, uid: "1", controller: true}]}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: b-1, ownerReferences: [{kind: Rollout, name: b, controller: true}]}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: of-an-earlier-b, ownerReferences: [{kind: Rollout, name: b, uid: "0", controller: true}]}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: elsewhere, namespace: test, ownerReferences: [{kind: Rollout, name: a, controller: true}]}}
`))
	if err != nil {
		t.Fatal(err)
	}
	inv, err := New(append(documents, documents...))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, ro := range inv.Rollouts {
		owned := inv.List(patch.Query{Ref: patch.Ref{Kind: "ReplicaSet", Namespace: ro.Namespace}, Controller: ro.UID})
		for _, object := range owned {
			got = append(got, RefOf(ro).String()+" owns "+object.GetName())
		}
	}
	if diff := cmp.Diff([]string{"Rollout prod/a owns a-1", "Rollout prod/b owns b-1"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAViewListsWhatCanBearOnItsRollout(t *testing.T) {
	const objects = `
- {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a}, spec: {strategy: {canary: {trafficRouting: {istio: {destinationRule: {name: own}}}}}}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: orphan}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: foreign, ownerReferences: [{kind: Rollout, name: b, uid: "2", controller: true}]}}
- {apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: own}, spec: {host: a}}
- {apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: rival}, spec: {host: a.default.svc.cluster.local}}
- {apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: other}, spec: {host: b}}
`
	const arms = "- {apiVersion: argoproj.io/v1alpha1, kind: Experiment, metadata: {name: e, ownerReferences: [{kind: Rollout, name: a, controller: true}]}}"
	for input, want := range map[string]string{
		objects:        "orphan own rival",
		objects + arms: "orphan own rival other",
		strings.Replace(objects, "host: a}", "host: '*.local'}", 1): "orphan own rival other",
	} {
		documents, err := manifest.Read("dump", strings.NewReader(input))
		if err != nil {
			t.Fatal(err)
		}
		inv, err := New(documents)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, kind := range []string{"ReplicaSet", "DestinationRule"} {
			found, _ := (&View{Inventory: inv, Rollout: inv.Rollouts[0]}).Read(t.Context(), patch.Query{Ref: patch.Ref{Kind: kind, Namespace: "default"}})
			for _, object := range found {
				got = append(got, object.GetName())
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q, from:%s", got, want, input)
		}
	}
}

func TestAStoredTemplateKeepsFieldsThatMayBeNewer(t *testing.T) {
	const spec = "spec: {brandNew: 1, template: {spec: {volumes: [{name: a, brandNew: {}}]}}}"
	for version, want := range map[string]string{`"1"`: `{"spec":{"volumes":{"0":{"brandNew":{}}}}}`, `""`: ""} {
		documents, err := manifest.Read("dump", strings.NewReader("{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a, resourceVersion: "+version+"}, "+spec+"}"))
		if err != nil {
			t.Fatal(err)
		}
		inv, err := New(documents)
		if err != nil {
			t.Fatal(err)
		}
		item, _ := inv.Find(RefOf(inv.Rollouts[0]))
		if got := inv.Rollouts[0].UnknownFields; got != want || len(item.Unknown) == 0 || item.Unknown[0].Path != "spec.brandNew" {
			t.Errorf("resourceVersion %s: kept %q and reported %v, want %q and spec.brandNew", version, got, item.Unknown, want)
		}
	}
}
