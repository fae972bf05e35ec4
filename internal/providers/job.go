package providers

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// Job is a Job to run.
type Job struct {
	Metadata v1alpha1.Metadata
	// Spec stays JSON, so that fields of a newer Kubernetes survive.
	Spec map[string]any
}

func (j *Job) mistake() *Mistake {
	containers, _, _ := unstructured.NestedSlice(j.Spec, "template", "spec", "containers")
	policy, _, _ := unstructured.NestedString(j.Spec, "template", "spec", "restartPolicy")
	switch {
	case len(containers) == 0:
		return &Mistake{"spec.template.spec.containers", "is empty", "give the Job a container"}
	case policy == "" || policy == "Always":
		return &Mistake{"spec.template.spec.restartPolicy", "is Always, or unset, which a Job may not have", "use Never or OnFailure"}
	}
	return nil
}
