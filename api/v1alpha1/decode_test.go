package v1alpha1_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"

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

func TestNoKindFailsItsList(t *testing.T) {
	const (
		spec   = `"spec": {"measurementRetention": [{"metricName": "m", "limit": 9999999999}]}, "status": {"phase": "Successful"}`
		tooBig = "found 9999999999 where a whole number up to 2147483647 belongs"
	)
	inSpec := &v1alpha1.FieldError{Field: "spec.measurementRetention[0].limit", Detail: tooBig}
	checkList[v1alpha1.AnalysisTemplate](t, spec, inSpec)
	checkList[v1alpha1.ClusterAnalysisTemplate](t, spec, inSpec)
	checkList[v1alpha1.Experiment](t, spec, inSpec)
	checkList[v1alpha1.Experiment](t, `"status": {"availableAt": "noon"}`,
		&v1alpha1.FieldError{Field: "status.availableAt", Detail: `found "noon" where a time such as 2026-01-02T15:04:05Z belongs`})
	for _, run := range []*v1alpha1.AnalysisRun{
		checkList[v1alpha1.AnalysisRun](t, spec, inSpec),
		checkList[v1alpha1.AnalysisRun](t, `"status": {"phase": "Successful", "metricResults": [{"count": 9999999999}]}`,
			&v1alpha1.FieldError{Field: "status.metricResults[0].count", Detail: tooBig}),
	} {
		if run.Status.Phase != "" {
			t.Errorf("a run with %s is %s", run.DecodeError(), run.Status.Phase)
		}
	}
	ro := checkList[v1alpha1.Rollout](t, `"status": {"restartedAt": "noon", "abort": true}`,
		&v1alpha1.FieldError{Field: "status.restartedAt", Detail: `found "noon" where a time such as 2026-01-02T15:04:05Z belongs`})
	if !ro.Status.Abort {
		t.Error("a bad member of the status hides the abort")
	}
}

// checkList decodes a list of a bad object and a good one, and returns the first.
func checkList[T any, P interface {
	*T
	runtime.Object
	GetName() string
	DecodeError() *v1alpha1.FieldError
}](t *testing.T, body string, want *v1alpha1.FieldError) P {
	t.Helper()
	var items []T
	if err := json.Unmarshal([]byte(`[{"kind": "K", "metadata": {"name": "bad"}, `+body+`}, {"metadata": {"name": "good"}}]`), &items); err != nil {
		t.Fatalf("%T: %v", items, err)
	}
	bad, good := P(&items[0]).DeepCopyObject().(P), P(&items[1])
	if diff := cmp.Diff(want, bad.DecodeError()); diff != "" {
		t.Errorf("%T: %s", bad, diff)
	}
	if bad.GetName() != "bad" || bad.GetObjectKind().GroupVersionKind().Kind != "K" || good.GetName() != "good" || good.DecodeError() != nil {
		t.Errorf("got %+v", items)
	}
	return bad
}

func TestAnErrorThatBarsAnAbortIsReportedFirst(t *testing.T) {
	for _, test := range []struct {
		spec, field string
		bars        bool
	}{
		{`{"minReadySeconds": "1", "replicas": 3}`, "spec.minReadySeconds", false},
		{`{"minReadySeconds": "1", "replicas": "3"}`, "spec.replicas", true},
		{`{"restartAt": "noon", "strategy": {"canary": {"trafficRouting": {"maxTrafficWeight": 1e10}}}}`, "spec.strategy.canary.trafficRouting.maxTrafficWeight", true},
		{`{"replicas": 3, "strategy": {"blueGreen": {"autoPromotionSeconds": 0.5}}}`, "spec.strategy.blueGreen.autoPromotionSeconds", false},
		{`{"replicas": {"a": 1}}`, "spec.replicas", true},
		{`{"strategy": {"canary": []}}`, "spec.strategy.canary", true},
		{`{"paused": 1, "paused": true, "replicas": 3}`, "spec.paused", false},
		{`7`, "spec", true},
	} {
		var ro v1alpha1.Rollout
		if err := json.Unmarshal([]byte(`{"spec": `+test.spec+`}`), &ro); err != nil || ro.SpecError == nil {
			t.Fatalf("%s: got %v and %v", test.spec, err, ro.SpecError)
		}
		if bad := ro.SpecError; bad.Field != test.field || bad.BarsAbort() != test.bars || !test.bars && *ro.Spec.Replicas != 3 {
			t.Errorf("%s: got %s, which bars an abort: %t", test.spec, bad, bad.BarsAbort())
		}
	}
}
