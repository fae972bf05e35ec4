package inventory

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/internal/routing/gatewayapi"
)

const istioGroup, gatewayGroup = "networking.istio.io", "gateway.networking.k8s.io"

// blank returns the apiVersion of a kind, and an object to decode it into.
func blank(kind string) (string, metav1.Object) {
	switch kind {
	case "Rollout":
		return v1alpha1.APIVersion, &v1alpha1.Rollout{}
	case "Experiment":
		return v1alpha1.APIVersion, &v1alpha1.Experiment{}
	case "AnalysisRun":
		return v1alpha1.APIVersion, &v1alpha1.AnalysisRun{}
	case "AnalysisTemplate":
		return v1alpha1.APIVersion, &v1alpha1.AnalysisTemplate{}
	case "ClusterAnalysisTemplate":
		return v1alpha1.APIVersion, &v1alpha1.ClusterAnalysisTemplate{}
	case "Deployment":
		return "apps/v1", &appsv1.Deployment{}
	case "ReplicaSet":
		return "apps/v1", &appsv1.ReplicaSet{}
	case "Pod":
		return "v1", &corev1.Pod{}
	case "PodTemplate":
		return "v1", &corev1.PodTemplate{}
	case "Service":
		return "v1", &corev1.Service{}
	case "Ingress":
		return "networking.k8s.io/v1", &networkingv1.Ingress{}
	case "VirtualService", "DestinationRule":
		return istioGroup + "/v1", &unstructured.Unstructured{}
	case "HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute":
		return gatewayGroup + "/v1", &unstructured.Unstructured{}
	}
	for _, known := range append(gatewayapi.RulePolicies(), gatewayapi.Gateway, gatewayapi.GatewayClass, gatewayapi.BackendTLSPolicy, gatewayapi.ReferenceGrant) {
		if known.Name() == kind {
			return known.APIVersion(), &unstructured.Unstructured{}
		}
	}
	return "", nil
}

// Ignores reports whether no plan depends on a document's object.
func Ignores(d manifest.Document) bool {
	source := d.Object
	want, object := blank(source.GetKind())
	switch found := group(source.GetAPIVersion()); {
	case object == nil:
		return true
	case strings.Contains(found, ".") && found != group(want):
		return true // Another project's kind of the same name, such as Knative's Service.
	case found == "" && source.Object["metadata"] == nil && source.Object["spec"] == nil:
		return true // A chart's values, which may say "kind: Deployment".
	case source.GetKind() == "Pod":
		return len(source.GetOwnerReferences()) == 0 // A hook or a chart's test.
	}
	// Nothing can refer to an object whose name is still to be made up.
	return source.GetName() == "" && source.GetGenerateName() != "" && source.GetKind() != "Rollout"
}

// helmAction is Helm's beyond doubt. Annotations carry other programs' templates.
var helmAction = regexp.MustCompile(`\{\{-?\s*(?:include\s+\\"|(?:[^{}]*[\s($])?\.(?:Values|Release|Chart)\.)[^{}]*\}\}`)

// decode returns source in the form that a controller would cache.
func decode(source *unstructured.Unstructured) (metav1.Object, error) {
	want, object := blank(source.GetKind())
	_, hasVersions := object.(*unstructured.Unstructured)
	if found := source.GetAPIVersion(); found != want && (!hasVersions || group(found) != group(want)) {
		return nil, fmt.Errorf("apiVersion: found %q; use %q", found, want)
	}
	data, err := json.Marshal(source.Object)
	if err != nil {
		return nil, err
	}
	if action := helmAction.Find(data); action != nil && source.GetResourceVersion() == "" {
		return nil, fmt.Errorf(`found %.60s, so this is an unrendered Helm template; pass the output of "helm template" instead`, action)
	}
	switch group(want) {
	case istioGroup:
		object, err = source.DeepCopy(), store.Decode(data, new(istioShape))
	case gatewayGroup:
		object, err = source.DeepCopy(), store.Decode(data, new(gatewayShape))
	default:
		err = store.Decode(data, object)
	}
	if err != nil {
		return nil, err
	}
	// An object that a server has stored is real, and a plan says what is wrong with it.
	if lenient, ok := object.(interface{ DecodeError() *v1alpha1.FieldError }); ok && lenient.DecodeError() != nil && object.GetResourceVersion() == "" {
		return nil, errors.New(lenient.DecodeError().String())
	}
	if object.GetName() == "" {
		return nil, errors.New("metadata.name: missing; give the object a name")
	}
	return object, nil
}

// istioShape is what plans read of Istio's objects. A file has not been through
// the schema that would have refused a value of the wrong type.
type istioShape struct {
	Spec struct {
		Host    string       `json:"host"`
		HTTP    []routeShape `json:"http"`
		TLS     []routeShape `json:"tls"`
		TCP     []routeShape `json:"tcp"`
		Subsets []struct {
			Name   string            `json:"name"`
			Labels map[string]string `json:"labels"`
		} `json:"subsets"`
	} `json:"spec"`
}

type routeShape struct {
	Name  string `json:"name"`
	Route []struct {
		Weight      int32 `json:"weight"`
		Destination struct {
			Host   string `json:"host"`
			Subset string `json:"subset"`
			Port   struct {
				Number int32 `json:"number"`
			} `json:"port"`
		} `json:"destination"`
	} `json:"route"`
}

// gatewayShape is the same for Gateway API's routes.
type gatewayShape struct {
	Spec struct {
		Hostnames []string `json:"hostnames"`
		Rules     []struct {
			Name    string `json:"name"`
			Matches []struct {
				Headers []struct {
					Value string `json:"value"`
				} `json:"headers"`
			} `json:"matches"`
			BackendRefs []struct {
				Name   string `json:"name"`
				Port   int32  `json:"port"`
				Weight int32  `json:"weight"`
			} `json:"backendRefs"`
		} `json:"rules"`
	} `json:"spec"`
}

func group(apiVersion string) string {
	group, _, _ := strings.Cut(apiVersion, "/")
	return group
}
