package main

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/patch"
)

// apiClient is a patch.Client. A write is already a request's body, so it is
// sent as it is, and the answer is not decoded.
type apiClient struct {
	writer       rest.Interface
	metadata     metadata.Interface
	mapper       meta.RESTMapper
	fieldManager string
	// resources remembers the mapper's answers, which cost as much as a plan.
	resources sync.Map
}

func newAPIClient(mgr manager.Manager, writer rest.Interface, fieldManager string) (*apiClient, error) {
	reader, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	return &apiClient{writer: writer, metadata: reader, mapper: mgr.GetRESTMapper(), fieldManager: fieldManager}, err
}

// ResourceVersion implements patch.Client.
func (c *apiClient) ResourceVersion(ctx context.Context, object patch.Ref) (string, error) {
	resource, err := c.resourceOf(object)
	if meta.IsNoMatchError(err) {
		return "", apierrors.NewNotFound(schema.GroupResource{Resource: object.Kind}, object.Name)
	}
	if err != nil {
		return "", err
	}
	found, err := c.metadata.Resource(resource).Namespace(object.Namespace).Get(ctx, object.Name, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return found.ResourceVersion, nil
}

// Write implements patch.Client.
func (c *apiClient) Write(ctx context.Context, w patch.Write) error {
	how, known := requests[w.Verb]
	if !known {
		return fmt.Errorf("unknown verb %q", w.Verb)
	}
	resource, err := c.resourceOf(w.Target)
	if err != nil {
		return err
	}
	root := "/apis"
	if resource.Group == "" {
		root = "/api"
	}
	request := c.writer.Verb(how.method).AbsPath(root, w.Target.APIVersion).Namespace(w.Target.Namespace).Resource(resource.Resource)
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

func (c *apiClient) resourceOf(object patch.Ref) (schema.GroupVersionResource, error) {
	kind := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
	if resource, ok := c.resources.Load(kind); ok {
		return resource.(schema.GroupVersionResource), nil
	}
	mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return schema.GroupVersionResource{}, err
	}
	c.resources.Store(kind, mapping.Resource)
	return mapping.Resource, nil
}
