package arms

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/traffic"
)

// Validate returns the first mistake, as a problem without an object.
func (e *Experiment) Validate() *traffic.Problem {
	if bad := e.DecodeError(); bad != nil {
		return &traffic.Problem{Field: bad.Field, Detail: bad.Detail, Fix: "correct the field"}
	}
	if n := len(e.Spec.Templates); n == 0 || n > limits.Items {
		return &traffic.Problem{Field: "spec.templates", Detail: fmt.Sprintf("has %d entries", n), Fix: fmt.Sprintf("use 1 to %d", limits.Items)}
	}
	if length, err := time.ParseDuration(cmp.Or(e.Spec.Duration, "0s")); err != nil || length < 0 {
		return &traffic.Problem{Field: "spec.duration", Detail: fmt.Sprintf("%q is not a duration", e.Spec.Duration), Fix: "use a form such as 30s, 10m or 2h"}
	}
	for i := range e.Arms {
		if problem := e.validateArm(i); problem != nil {
			problem.Field = fmt.Sprintf("spec.templates[%d].%s", i, problem.Field)
			return problem
		}
	}
	for i, spec := range e.Spec.Analyses {
		repeated := slices.ContainsFunc(e.Spec.Analyses[:i], func(other v1alpha1.ExperimentAnalysis) bool { return other.Name == spec.Name })
		_, problem := e.buildRun(spec, time.Time{})
		if repeated || len(validation.IsDNS1123Subdomain(spec.Name)) > 0 {
			problem = badName(".name", spec.Name)
		}
		if problem != nil {
			problem.Field = fmt.Sprintf("spec.analyses[%d]%s", i, problem.Field)
			return problem
		}
	}
	return nil
}

func (e *Experiment) validateArm(i int) *traffic.Problem {
	arm := &e.Arms[i]
	switch {
	case slices.ContainsFunc(e.Arms[:i], func(other Arm) bool { return other.Name == arm.Name }), len(validation.IsDNS1123Subdomain(arm.Name)) > 0:
		return badName("name", arm.Name)
	case arm.ServiceName != "" && slices.ContainsFunc(e.Arms[:i], func(other Arm) bool { return other.ServiceName == arm.ServiceName }):
		return badName("service.name", arm.ServiceName)
	case arm.Pods() < 0 || arm.Pods() > limits.Pods:
		return &traffic.Problem{Field: "replicas", Detail: fmt.Sprintf("%d is out of range", arm.Pods()), Fix: fmt.Sprintf("use 0 to %d", limits.Pods)}
	case arm.ReplicaSet == nil && e.objects.Object(kinds.ReplicaSet, e.Namespace, arm.SetName) != nil:
		return &traffic.Problem{Field: "name", Detail: fmt.Sprintf("ReplicaSet %q belongs to something else", arm.SetName), Fix: "delete it, or rename the arm"}
	}
	return podtemplate.Check(arm.Selector, &arm.Template)
}

func badName(field, name string) *traffic.Problem {
	return &traffic.Problem{Field: field, Detail: fmt.Sprintf("%q is repeated, or not a name", name), Fix: "give each its own, of lower-case letters, digits and hyphens"}
}
