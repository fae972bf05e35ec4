package subsets_test

import (
	"encoding/json"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	networking "istio.io/api/networking/v1alpha3"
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
