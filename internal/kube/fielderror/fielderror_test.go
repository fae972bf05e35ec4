package fielderror_test

import (
	"encoding/json"
	"testing"

	corev1 "k8s.io/api/core/v1"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
)

func TestError(t *testing.T) {
	second := func(container string) string {
		return `{"spec": {"containers": [{"name": "a", "ports": [{"containerPort": 80}]}, ` + container + `]}}`
	}
	for data, want := range map[string]string{
		`[]`: `found a list where a map belongs`,
		`{"metadata": {"labels": {"app": "web", "version": 2}}}`: `metadata.labels.version: found 2 where text in quotes belongs`,
		`{"metadata": {"creationTimestamp": "noon"}}`:            `metadata.creationTimestamp: found "noon" where a time such as 2026-01-02T15:04:05Z belongs`,
		`{"spec": {"containers": {"name": "a"}}}`:                `spec.containers: found a map where a list belongs`,
		`{"spec": {"hostNetwork": "yes\u001b"}}`:                 `spec.hostNetwork: found "yes\x1b" where true or false belongs`,
		second(`{"ports": [{"containerPort": "80"}]}`):           `spec.containers[1].ports[0].containerPort: found "80" where a whole number without quotes belongs`,
		second(`{"ports": [{"containerPort": 8.5}]}`):            `spec.containers[1].ports[0].containerPort: found 8.5 where a whole number up to 2147483647 belongs`,
		second(`{"args": ["-v", true]}`):                         `spec.containers[1].args[1]: found true where text in quotes belongs`,
		second(`{"livenessProbe": {"httpGet": {"path": 1}}}`):    `spec.containers[1].livenessProbe.httpGet.path: found 1 where text in quotes belongs`,
		second(`{"resources": {"limits": {"memory": "1GB"}}}`):   `spec.containers[1].resources.limits.memory: found "1GB" where a quantity such as 500m or 64Mi belongs`,
	} {
		err := json.Unmarshal([]byte(data), &corev1.Pod{})
		if got := fielderror.Error([]byte(data), err).Error(); got != want {
			t.Errorf("%s:\n got %s\nwant %s", data, got, want)
		}
	}
}
