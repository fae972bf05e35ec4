package kube

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// admit validates an object that is about to replace old, which may be nil.
func admit(o, old *object.Object) error {
	// The template goes first: a bad label there is usually in the metadata too.
	if o.Kind == object.ReplicaSet || o.Kind == object.Deployment {
		_, _, template := workloadOf(o)
		if problems := validateTemplate(template); len(problems) > 0 {
			return denial{apierrors.NewInvalid(object.TypeOf(o.Kind).GroupKind(), o.Name, problems)}
		}
	}
	if err := cmp.Or(admitMetadata(o, old), admitSpec(o, old)); err != nil {
		return invalid(o.Key, err)
	}
	return nil
}

func admitSpec(o, old *object.Object) error {
	switch o.Kind {
	case object.VirtualService, object.DestinationRule:
		return dataplane.Validate(o)
	case object.HTTPRoute, object.GRPCRoute, object.TCPRoute, object.TLSRoute:
		return dataplane.ValidateGatewayRoute(o)
	case object.ReplicaSet, object.Deployment:
		return admitWorkload(o, old)
	case object.Service:
		return admitService(object.As[corev1.Service](o))
	case object.PodDisruptionBudget:
		return admitBudget(object.As[policyv1.PodDisruptionBudget](o))
	case object.Ingress:
		return admitIngress(object.As[networkingv1.Ingress](o))
	}
	return nil
}

func admitMetadata(o, old *object.Object) error {
	var problems field.ErrorList
	metadata := field.NewPath("metadata")
	if old == nil {
		rule := validation.IsDNS1123Subdomain
		if o.Kind == object.Service {
			rule = validation.IsDNS1035Label
		}
		for _, message := range rule(o.Name) {
			problems = append(problems, field.Invalid(metadata.Child("name"), o.Name, message))
		}
	}
	if old == nil || !maps.Equal(o.Meta.Labels, old.Meta.Labels) {
		problems = append(problems, metavalidation.ValidateLabels(o.Meta.Labels, metadata.Child("labels"))...)
	}
	if old == nil || !maps.Equal(o.Meta.Annotations, old.Meta.Annotations) {
		problems = append(problems, apivalidation.ValidateAnnotations(o.Meta.Annotations, metadata.Child("annotations"))...)
	}
	if old != nil && old.Terminating() {
		problems = append(problems, apivalidation.ValidateNoNewFinalizers(o.Meta.Finalizers, old.Meta.Finalizers, metadata.Child("finalizers"))...)
	}
	return problems.ToAggregate()
}

func workloadOf(o *object.Object) (replicas int32, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	if rs := object.As[appsv1.ReplicaSet](o); rs != nil {
		return *rs.Spec.Replicas, rs.Spec.Selector, &rs.Spec.Template
	}
	d := object.As[appsv1.Deployment](o)
	return *d.Spec.Replicas, d.Spec.Selector, &d.Spec.Template
}

func admitWorkload(o, old *object.Object) error {
	replicas, selector, template := workloadOf(o)
	switch {
	case replicas < 0:
		return errors.New("spec.replicas is negative")
	case len(template.Spec.Containers) == 0:
		return errors.New("spec.template.spec.containers is required")
	case selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0:
		return errors.New("spec.selector is required")
	case !matches(selector, template.Labels):
		return errors.New("spec.selector does not match spec.template.metadata.labels")
	}
	if old != nil {
		if _, was, _ := workloadOf(old); !reflect.DeepEqual(selector, was) {
			return errors.New("spec.selector is immutable")
		}
	}
	return nil
}

func matches(selector *metav1.LabelSelector, set map[string]string) bool {
	if len(selector.MatchExpressions) == 0 {
		return object.Selects(selector.MatchLabels, set)
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(labels.Set(set))
}

func admitService(service *corev1.Service) error {
	spec := &service.Spec
	if len(spec.Ports) == 0 && spec.Type != corev1.ServiceTypeExternalName && spec.ClusterIP != corev1.ClusterIPNone {
		return errors.New("spec.ports is required")
	}
	for i, port := range spec.Ports {
		if port.Name == "" && len(spec.Ports) > 1 {
			return fmt.Errorf("spec.ports[%d].name is required when there are several ports", i)
		}
	}
	return nil
}

func admitBudget(budget *policyv1.PodDisruptionBudget) error {
	if budget.Spec.MinAvailable != nil && budget.Spec.MaxUnavailable != nil {
		return errors.New("spec: minAvailable and maxUnavailable cannot be both set")
	}
	return nil
}

func admitIngress(ingress *networkingv1.Ingress) error {
	for i, rule := range ingress.Spec.Rules {
		if rule.HTTP == nil {
			continue
		}
		for j, path := range rule.HTTP.Paths {
			switch {
			case path.PathType == nil:
				return fmt.Errorf("spec.rules[%d].http.paths[%d].pathType is required", i, j)
			case *path.PathType != networkingv1.PathTypeImplementationSpecific && !strings.HasPrefix(path.Path, "/"):
				return fmt.Errorf("spec.rules[%d].http.paths[%d].path must begin with /", i, j)
			}
		}
	}
	return nil
}

// admitStatus applies the required fields of the Rollout CRD.
func admitStatus(o *object.Object) error {
	ro := object.As[v1alpha1.Rollout](o)
	if ro == nil {
		return nil
	}
	for i, condition := range ro.Status.Conditions {
		if condition.LastUpdateTime.IsZero() || condition.LastTransitionTime.IsZero() {
			return fmt.Errorf("status.conditions[%d] needs both of its times", i)
		}
	}
	for i, pause := range ro.Status.PauseConditions {
		if pause.StartTime.IsZero() {
			return fmt.Errorf("status.pauseConditions[%d].startTime is required", i)
		}
	}
	return nil
}
