package istio

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/trafficshift/trafficshift/sim/object"
)

// Validates reports whether [Mesh.Validate] knows a kind.
func (*Mesh) Validates(kind string) bool {
	return kind == object.VirtualService || kind == object.DestinationRule
}

// Validate shows an object's spec to istiod's webhook, and to the CRD's schema
// in a dry run. The refusal is empty if both accept it.
func (m *Mesh) Validate(ctx context.Context, o *object.Object) (refusal string, err error) {
	u := &unstructured.Unstructured{Object: map[string]any{"apiVersion": o.Ref().APIVersion, "kind": o.Kind, "spec": o.Tree()["spec"]}}
	u.SetNamespace(o.Namespace)
	u.SetName(o.Name)
	if refusal, err := askWebhook(ctx, u); refusal != "" || err != nil {
		return refusal, err
	}
	u.SetNamespace(Namespace) // It exists, and has no object of that name.
	if err = m.cluster.Client.Create(ctx, u, client.DryRunAll); apierrors.IsInvalid(err) {
		return err.Error(), nil
	}
	return "", err
}

func askWebhook(ctx context.Context, u *unstructured.Unstructured) (refusal string, err error) {
	review := admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"},
		Request: &admissionv1.AdmissionRequest{
			Operation: admissionv1.Create, Kind: metav1.GroupVersionKind(u.GroupVersionKind()), Namespace: u.GetNamespace(), Object: runtime.RawExtension{Object: u},
		},
	}
	// With no HTTPS port, istiod serves its webhooks on the plain one.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+httpAddress+"/validate", bytes.NewReader(object.Marshal(review)))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var answer admissionv1.AdmissionReview
	if json.NewDecoder(response.Body).Decode(&answer) != nil || answer.Response == nil {
		return "", fmt.Errorf("istiod's webhook answered %s with no verdict", response.Status)
	}
	if answer.Response.Allowed {
		return "", nil
	}
	return "the webhook refuses it: " + answer.Response.Result.Message, nil
}
