package kube_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/object"
)

const (
	quota   = "ResourceQuota/team"
	failure = `.status.conditions[?(@.type=="ReplicaFailure")]`
)

// underQuota asks for three pods of a spec, and names their ReplicaSet.
func underQuota(t *testing.T, hard, podSpec string) (*cluster, string) {
	t.Helper()
	c := running(t)
	c.must(patch.Delete, "Deployment/web", "{}")
	c.after(0)
	c.must(patch.Create, quota, `{"spec":{"hard":{`+hard+`}}}`)
	c.must(patch.Create, "ReplicaSet/web", `{"spec":{"replicas":3,"selector":{"matchLabels":{"a":"b"}},"template":{"metadata":{"labels":{"a":"b"}},"spec":{`+podSpec+`}}}}`)
	c.after(0)
	return c, "ReplicaSet/web"
}

const (
	bare  = `"containers":[{"name":"web","image":"web:v1"}]`
	sized = `"containers":[{"name":"web","image":"web:v1","resources":{"requests":{"cpu":"400m"},"limits":{"cpu":"1","memory":"1Gi"}}}]`
)

func TestQuotaRefusesPods(t *testing.T) {
	initial := func(members string) string {
		return sized + `,"initContainers":[{"name":"init","image":"a",` + members + `"resources":{"requests":{"cpu":"600m"}}}]`
	}
	for _, test := range []struct {
		hard, spec string
		pods       int
		words      string
	}{
		{`"pods":"2"`, bare, 2, "exceeded quota: team, requested: pods=1, used: pods=2, limited: pods=2"},
		{`"count/pods":"0"`, bare, 0, "requested: count/pods=1, used: count/pods=0, limited: count/pods=0"},
		{`"cpu":"1","pods":"9"`, sized, 2, "requested: cpu=400m, used: cpu=800m, limited: cpu=1"},
		{`"limits.cpu":"1","requests.memory":"1Gi"`, sized, 1, "used: limits.cpu=1,requests.memory=1Gi, limited: limits.cpu=1,requests.memory=1Gi"},
		{`"requests.cpu":"1500m"`, initial(""), 2, "requested: requests.cpu=600m, used: requests.cpu=1200m, limited: requests.cpu=1500m"},
		{`"requests.cpu":"1500m"`, initial(`"restartPolicy":"Always",`), 1, "requested: requests.cpu=1, used: requests.cpu=1, limited: requests.cpu=1500m"},
		{`"limits.memory":"1Gi","requests.cpu":"1"`, bare, 0, "failed quota: team: must specify limits.memory for: web; requests.cpu for: web"},
	} {
		t.Run(test.hard, func(t *testing.T) {
			c, set := underQuota(t, test.hard, test.spec)
			c.expectCount(object.Pod, test.pods)
			if got := c.field(set, failure+"['reason','message']"); !strings.HasPrefix(got, `FailedCreate pods "web-`) || !strings.HasSuffix(got, test.words) {
				t.Errorf("the condition is %q, want %q", got, test.words)
			}
			c.must(patch.Delete, quota, "{}")
			c.after(0)
			c.expectCount(object.Pod, 3)
			c.expect(set, failure, "")
		})
	}
}

func TestLimitRangeSatisfiesQuota(t *testing.T) {
	c, set := underQuota(t, `"limits.cpu":"2","requests.cpu":"2"`, bare)
	c.must(patch.Create, "LimitRange/defaults", `{"spec":{"limits":[{"type":"Container","default":{"cpu":"500m"},"defaultRequest":{"cpu":"100m"}}]}}`)
	c.after(0)
	c.expect(quota, ".status.used", `{"limits.cpu":"1500m","requests.cpu":"300m"}`)
	c.expect(set, ".spec.template.spec.containers[0].resources", "{}")
}

func TestTerminatingPodIsChargedForItsGracePeriod(t *testing.T) {
	c, set := underQuota(t, `"pods":"3"`, bare)
	c.must(patch.MergePatch, c.first(object.Pod), holdOn)
	c.must(patch.Delete, c.first(object.Pod), "{}")
	c.after(29)
	c.expect(set, ".status.replicas", "2")
	c.after(1)
	c.expect(set, ".status.replicas", "3")
}

func TestQuotaRefusesObjects(t *testing.T) {
	c := running(t)
	c.must(patch.Create, quota, `{"spec":{"hard":{"services":"1","count/replicasets.apps":"1"}}}`)
	c.expectDenied(c.write(patch.Create, "Service/arm", `{"spec":{"ports":[{"port":80}]}}`, "ours"), http.StatusForbidden,
		`services "arm" is forbidden: exceeded quota: team, requested: services=1, used: services=1, limited: services=1`)
	c.expectDenied(c.write(patch.Create, "ReplicaSet/new", string(c.World.All(object.ReplicaSet)[0].JSON()), "ours"), http.StatusForbidden,
		`replicasets.apps "new" is forbidden: exceeded quota: team, requested: count/replicasets.apps=1`)

	c.must(patch.JSONPatch, "Deployment/web", `[{"op":"add","path":"/spec/template/spec/containers/0/image","value":"web:v2"}]`)
	c.after(0)
	c.expectCount(object.ReplicaSet, 1)
	c.expect("Deployment/web", ".status.conditions[*].reason", "ReplicaSetCreateError")
}

func TestDeploymentShowsReplicaFailure(t *testing.T) {
	c := running(t)
	c.must(patch.Create, quota, `{"spec":{"hard":{"pods":"4"}}}`)
	c.must(patch.MergePatch, "Deployment/web", `{"spec":{"replicas":5}}`)
	c.after(0)
	c.expect("Deployment/web", failure+".reason", "FailedCreate")
}
