package subsets_test

import (
	"encoding/json"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	networking "istio.io/api/networking/v1alpha3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

type typed struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              networking.DestinationRule `json:"spec"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rule(annotations string) []byte {
	return must(yaml.YAMLToJSON([]byte(`
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {namespace: prod, name: web, annotations: ` + annotations + `}
spec:
  host: web
  subsets:
    - {name: theirs, labels: {app: other, hash: t1}}
    - {name: stable, labels: {app: web, tier: a, pod-template-hash: d1}, futureSetting: kept, trafficPolicy: {tls: {mode: DISABLE}}}
    - {name: canary}`)))
}

func decode[T any](t *testing.T, data []byte) *T {
	t.Helper()
	object := new(T)
	if err := json.Unmarshal(data, object); err != nil {
		t.Fatal(err)
	}
	return object
}

func apply(data []byte, writes []patch.Write) []byte {
	return must(must(jsonpatch.DecodePatch(writes[0].Body)).Apply(data))
}

func config(owner string, object metav1.Object) subsets.Config {
	return subsets.Config{
		Owner: patch.Ref{Kind: "Rollout", Namespace: "prod", Name: owner}, HashLabel: "hash",
		DestinationRule: object, StableSubset: "stable", CanarySubset: "canary",
		Arms: []subsets.ArmCopy{{
			ID: traffic.LaneID{Subset: "baseline"}, Role: "arm", Like: traffic.LaneID{Subset: "stable"}, PodLabels: map[string]string{"app": "web", "tier": "b"},
		}},
	}
}

func TestSubsetsArePointedCopiedAndReleasedInBothForms(t *testing.T) {
	data := rule(`{trafficshift/subsets: "theirs=other"}`)
	for _, object := range []metav1.Object{decode[unstructured.Unstructured](t, data), decode[typed](t, data)} {
		set, _ := subsets.Read(config("web", object))
		after := apply(data, set.Write([]traffic.LaneMove{
			{Lane: traffic.LaneID{Subset: "stable"}, Hash: "v1"},
			{Lane: traffic.LaneID{Subset: "canary"}, Hash: "v2"},
			{Lane: traffic.LaneID{Subset: "baseline"}, Hash: "x1"},
		}))
		golden.Check(t, "testdata/pointed.yaml", must(yaml.JSONToYAML(after)))

		for _, object := range []metav1.Object{decode[unstructured.Unstructured](t, after), decode[typed](t, after)} {
			if set, _ := subsets.Read(config("web", object)); len(set.Write(nil)) > 0 {
				t.Errorf("%T: what was written needs another write", object)
			}
			if _, problems := subsets.Read(config("second", object)); len(problems) != 2 || !strings.Contains(problems[0].Detail, `belongs to Rollout "web"`) {
				t.Errorf("%T: a second claimant gets %v", object, problems)
			}
			golden.Check(t, "testdata/released.yaml", must(yaml.JSONToYAML(apply(after, subsets.ReleaseSubsets(object, config("web", nil).Owner, "hash")))))
		}
	}
}

func TestUpstreamsMarkReleasesEverySubsetWithAHash(t *testing.T) {
	data := rule(`{argo-rollouts.argoproj.io/managed-by-rollouts: web}`)
	object, owner := decode[unstructured.Unstructured](t, data), config("web", nil).Owner
	if writes := subsets.ReleaseSubsets(object, owner, "hash", "stable"); writes != nil {
		t.Errorf("a rule that is in use is released: %s", writes[0].Body)
	}
	if after := string(apply(data, subsets.ReleaseSubsets(object, owner, "hash"))); strings.Contains(after, "t1") || strings.Contains(after, "managed-by") {
		t.Errorf("the pin or the mark is left in %s", after)
	}
}

func TestUpstreamsMarkLeadsToEverySubsetWithAHash(t *testing.T) {
	data := []byte(strings.Replace(string(rule(`{argo-rollouts.argoproj.io/managed-by-rollouts: web}`)), "pod-template-hash", "hash", 1))
	config := config("web", nil)
	find := func(data []byte) []traffic.Lane {
		return subsets.Find(decode[unstructured.Unstructured](t, data), config.Owner, "hash")
	}
	found := find(data)
	if len(found) != 3 {
		t.Fatalf("found %+v, want all three subsets", found)
	}
	move := traffic.LaneMove{Lane: found[0].ID, Hash: "d1"}
	after := find(apply(data, subsets.Point(config, decode[unstructured.Unstructured](t, data), found[0], move)))
	if len(after) != 3 || after[0].Hash != "d1" || after[1].Hash != "d1" {
		t.Errorf("found %+v once the first has moved, want it and the second at d1", after)
	}
}

func TestAServiceNeedsASelectorOfItsOwn(t *testing.T) {
	for _, test := range []struct {
		selector map[string]string
		problems int
	}{{nil, 1}, {map[string]string{"hash": "v1"}, 1}, {map[string]string{"app": "web"}, 0}} {
		service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Spec: corev1.ServiceSpec{Selector: test.selector}}
		lanes, problems := subsets.Read(subsets.Config{
			Owner: config("web", nil).Owner, HashLabel: "hash", PodLabels: map[string]string{"app": "web"},
			Services: []subsets.Service{{Object: service, Role: traffic.Stable}},
		})
		if lanes == nil || len(problems) != test.problems {
			t.Errorf("the selector %v gives %v and %v, want lanes for an abort and %d problems", test.selector, lanes, problems, test.problems)
		}
	}
}
