package unknownfields_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
)

func TestKnownFieldsAreLeftOut(t *testing.T) {
	const template = `{"metadata": {"creationTimestamp": null, "labels": {"new": "x"}}, "spec": {"hostNetwork": false, "new": null,
		"containers": [{"args": [], "resources": {"limits": {"new": 1}}, "livenessProbe": {"httpGet": {"port": 80}}}], "volumes": [{"EmptyDir": {}}]}}`
	if got := unknownfields.Of([]byte(template)); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestATemplateComesBackAsWritten(t *testing.T) {
	const template = `{"metadata": {}, "spec": {"newFlag": false, "a/b.c": [9007199254740993],
		"containers": [{"name": "a", "resources": {}, "livenessProbe": {"httpGet": {"port": 80, "new": ""}}}],
		"volumes": [{"name": "a", "emptyDir": {}}, {"name": "b", "newSource": {}}]}}`
	var known struct {
		Templates [1]corev1.PodTemplateSpec `json:"templates"`
	}
	written := []byte(`{"templates": [` + template + `]}`)
	if err := json.Unmarshal(written, &known); err != nil {
		t.Fatal(err)
	}
	document, err := json.Marshal(known)
	if err != nil {
		t.Fatal(err)
	}
	restored := unknownfields.Restore(document, unknownfields.Of([]byte(template)), "templates", "0")
	const want = `{"templates":[{"metadata":{},"spec":{"a/b.c":[9007199254740993],` +
		`"containers":[{"livenessProbe":{"httpGet":{"new":"","port":80}},"name":"a","resources":{}}],"newFlag":false,` +
		`"volumes":[{"emptyDir":{},"name":"a"},{"name":"b","newSource":{}}]}}]}`
	if diff := cmp.Diff(want, string(restored)); diff != "" {
		t.Error(diff)
	}
}
