package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/patch"
)

// apiClient is a patch.Client. A write is already a request's body, so it is
// sent as it is, and the answer is not decoded.
type apiClient struct {
	rest         rest.Interface
	mapper       meta.RESTMapper
	fieldManager string
}

func newAPIClient(mgr manager.Manager, fieldManager string) (*apiClient, error) {
	client, err := rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(mgr.GetConfig()), mgr.GetHTTPClient())
	return &apiClient{rest: client, mapper: mgr.GetRESTMapper(), fieldManager: fieldManager}, err
}

// ResourceVersion implements patch.Client.
func (c *apiClient) ResourceVersion(ctx context.Context, object patch.Ref) (string, error) {
	request, err := c.request(http.MethodGet, object)
	if meta.IsNoMatchError(err) {
		return "", apierrors.NewNotFound(schema.GroupResource{Resource: object.Kind}, object.Name)
	}
	if err != nil {
		return "", err
	}
	body, err := request.Name(object.Name).
		SetHeader("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1").Do(ctx).Raw()
	if err != nil {
		return "", err
	}
	var found metav1.PartialObjectMetadata
	err = json.Unmarshal(body, &found)
	return found.ResourceVersion, err
}

// Write implements patch.Client.
func (c *apiClient) Write(ctx context.Context, w patch.Write) error {
	how, known := requests[w.Verb]
	if !known {
		return fmt.Errorf("unknown verb %q", w.Verb)
	}
	request, err := c.request(how.method, w.Target)
	if err != nil {
		return err
	}
	if w.Subresource != "" {
		request.Name(w.Target.Name).SubResource(w.Subresource)
	} else if w.Verb != patch.Create {
		request.Name(w.Target.Name)
	}
	// Backing off is the queue's job: by then the plan may be another.
	err = request.MaxRetries(0).Param("fieldManager", c.fieldManager).
		SetHeader("Content-Type", how.contentType).Body([]byte(w.Body)).Do(ctx).Error()
	if err == nil {
		log.FromContext(ctx).Info("wrote", "verb", w.Verb, "target", w.Target.String(), "reason", w.Reason)
	}
	return err
}

var requests = map[patch.Verb]struct{ method, contentType string }{
	patch.Create:     {http.MethodPost, runtime.ContentTypeJSON},
	patch.JSONPatch:  {http.MethodPatch, string(types.JSONPatchType)},
	patch.MergePatch: {http.MethodPatch, string(types.MergePatchType)},
	patch.Delete:     {http.MethodDelete, runtime.ContentTypeJSON},
}

// request addresses the collection that holds object.
func (c *apiClient) request(method string, object patch.Ref) (*rest.Request, error) {
	kind := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
	mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return nil, err
	}
	root := "/apis"
	if kind.Group == "" {
		root = "/api"
	}
	return c.rest.Verb(method).AbsPath(root, object.APIVersion).
		NamespaceIfScoped(object.Namespace, object.Namespace != "").Resource(mapping.Resource.Resource), nil
}
