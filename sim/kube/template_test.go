package kube_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/patch"
)

func TestInvalidTemplates(t *testing.T) {
	container := func(members string) string {
		return `"spec":{"containers":[{"name":"web","image":"web:v1",` + members + `}]}`
	}
	long := strings.Repeat("a", 64)
	for template, words := range map[string]string{
		`"metadata":{"labels":{"a":"b c"}}`:                                       `spec.template.labels: Invalid value: "b c"`,
		`"metadata":{"annotations":{"a b":""}}`:                                   `spec.template.annotations: Invalid value: "a b"`,
		`"spec":{"volumes":[{"name":"` + long + `"}]}`:                            `spec.template.spec.volumes[0].name: Invalid value: "` + long + `": must be no more than 63`,
		`"spec":{"volumes":[{"name":"a"},{"name":"a"}]}`:                          `volumes[1].name: Duplicate value: "a"`,
		`"spec":{"containers":[{"name":"Web","image":"a"}]}`:                      `containers[0].name: Invalid value: "Web"`,
		`"spec":{"containers":[{"image":"a"}]}`:                                   `containers[0].name: Required value`,
		`"spec":{"containers":[{"name":"a"}]}`:                                    `containers[0].image: Required value`,
		`"spec":{"initContainers":[{"name":"web","image":"a"}]}`:                  `initContainers[0].name: Duplicate value: "web"`,
		`"spec":{"restartPolicy":"Never"}`:                                        `restartPolicy: Unsupported value: "Never"`,
		container(`"ports":[{"name":"prometheus-metrics","containerPort":1}]`):    `ports[0].name: Invalid value: "prometheus-metrics": must be no more than 15`,
		container(`"ports":[{"name":"a","containerPort":1},{"name":"a"}]`):        `ports[1].name: Duplicate value: "a"`,
		container(`"ports":[{"containerPort":70000}]`):                            `ports[0].containerPort: Invalid value: 70000`,
		container(`"volumeMounts":[{"name":"data","mountPath":"/data"}]`):         `volumeMounts[0].name: Not found: "data"`,
		container(`"resources":{"requests":{"cpu":"2"},"limits":{"cpu":"500m"}}`): `resources.requests: Invalid value: "2": must be less than or equal to cpu limit of 500m`,
	} {
		c := running(t)
		err := c.write(patch.MergePatch, "Deployment/web", `{"spec":{"template":{`+template+`}}}`, "git")
		c.expectDenied(err, http.StatusUnprocessableEntity, `Deployment.apps "web" is invalid: `)
		c.expectDenied(err, http.StatusUnprocessableEntity, words)
	}
}

func TestBadLabelCopiedToReplicaSetIsDenied(t *testing.T) {
	const metadata = `"metadata":{"labels":{"a":"b c"}}`
	c := running(t)
	err := c.write(patch.Create, "ReplicaSet/new", `{`+metadata+`,"spec":{"template":{`+metadata+`,"spec":{"containers":[{"name":"a","image":"a"}]}}}}`, "ours")
	c.expectDenied(err, http.StatusUnprocessableEntity, `ReplicaSet.apps "new" is invalid: spec.template.labels`)
}

func TestValidTemplate(t *testing.T) {
	c := running(t)
	c.must(patch.MergePatch, "Deployment/web", `{"spec":{"template":{"spec":{"volumes":[{"name":"data"}],"containers":[
		{"name":"a","image":"a","ports":[{"name":"http","containerPort":80}],"volumeMounts":[{"name":"data","mountPath":"/a"},{"name":"data","mountPath":"/b"}]},
		{"name":"b","image":"b","ports":[{"name":"http","containerPort":81}],"resources":{"requests":{"cpu":"1000m","memory":"1Gi"},"limits":{"cpu":"1"}}}]}}}}`)
	c.expect("Deployment/web", ".spec.template.spec.containers[*].name", "a b")
}
