package v1alpha1_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
)

func TestABadSpecDoesNotFailTheList(t *testing.T) {
	const rest = `"strategy": {"canary": {"steps": [{"setWeight": 5}]}}}, "status": {"abort": true}}`
	var list v1alpha1.RolloutList
	if err := json.Unmarshal([]byte(`{"items": [
		{"spec": {"template": {"spec": {"containers": [{"resources": {"limits": {"cpu": "lots"}}}]}}, `+rest+`,
		{"spec": {"replicas": "three", `+rest+`,
		{"spec": {"template": {"spec": {"volumes": 7}}, `+rest+`,
		{"spec": {"replicas": 3, `+rest+`]}`), &list); err != nil {
		t.Fatal(err)
	}
	var got []*v1alpha1.FieldError
	for i, ro := range list.Items {
		got = append(got, ro.DeepCopy().SpecError)
		if !ro.Status.Abort || ro.Spec.Strategy.Canary == nil || len(ro.Spec.Strategy.Canary.Steps) != 1 {
			t.Errorf("item %d has lost its status or its strategy", i)
		}
	}
	if diff := cmp.Diff([]*v1alpha1.FieldError{
		{Field: "spec.template.spec.containers[0].resources.limits.cpu", Detail: `found "lots" where a quantity such as 500m or 64Mi belongs`},
		{Field: "spec.replicas", Detail: `found "three" where a whole number without quotes belongs`},
		{Field: "spec.template.spec.volumes", Detail: "found 7 where a list belongs"},
		nil,
	}, got); diff != "" {
		t.Error(diff)
	}
}
