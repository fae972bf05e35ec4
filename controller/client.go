package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/patch"
)

const asMetadata = ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1,"

// acceptMetadata spares the server and us the encoding of whole objects.
const acceptMetadata = runtime.ContentTypeProtobuf + asMetadata + runtime.ContentTypeJSON + asMetadata + runtime.ContentTypeJSON

// Client is a [patch.Client] for objects of any kind. Every request has a
// deadline. It is safe for concurrent use.
type Client struct {
	server       *apiServer
	fieldManager string
}

// ClientOptions are the settings of [NewClient].
type ClientOptions struct {
	// FieldManager and Lease are as in [Options].
	FieldManager string
	Lease        *Lease
}

// NewClient returns a Client for the manager's cluster.
func NewClient(mgr manager.Manager, options ClientOptions) (*Client, error) {
	server, err := connect(mgr.GetConfig(), options.Lease.fence(mgr.GetHTTPClient()))
	if err != nil {
		return nil, err
	}
	return &Client{server: server, fieldManager: cmp.Or(options.FieldManager, defaultFieldManager)}, nil
}

// ResourceVersion implements [patch.Client].
func (c *Client) ResourceVersion(ctx context.Context, object patch.Ref) (string, error) {
	var found metav1.PartialObjectMetadata
	err := c.inServedVersion(object, func() error {
		request, err := c.server.toCollection(ctx, c.server.metadata.Get(), object)
		if err != nil {
			return err
		}
		return request.Name(object.Name).SetHeader("Accept", acceptMetadata).Timeout(readTimeout).Do(ctx).Into(&found)
	})
	return found.ResourceVersion, err
}

// Write implements [patch.Client]. It sends the request once, as by the time
// of a retry the plan may be another. If the server asks for a delay, the
// caller owes it: see [apierrors.SuggestsClientDelay].
func (c *Client) Write(ctx context.Context, w patch.Write) error {
	_, err := c.store(ctx, w)
	return err
}

func (c *Client) store(ctx context.Context, w patch.Write) (metav1.Object, error) {
	var answer rest.Result
	err := c.inServedVersion(w.Target, func() error {
		request, err := c.requestFor(ctx, w)
		if err != nil {
			return err
		}
		answer = request.Param("fieldManager", c.fieldManager).SetHeader("Accept", acceptMetadata).MaxRetries(0).Timeout(writeTimeout).Do(ctx)
		return answer.Error()
	})
	stored := &metav1.PartialObjectMetadata{}
	if err == nil && w.Subresource == "" && w.Verb != patch.Delete && answer.Into(stored) == nil && stored.ResourceVersion != "" {
		return stored, nil
	}
	return nil, err
}

func (c *Client) requestFor(ctx context.Context, w patch.Write) (*rest.Request, error) {
	var request *rest.Request
	switch w.Verb {
	case patch.Create:
		request = c.server.metadata.Post().SetHeader("Content-Type", runtime.ContentTypeJSON)
	case patch.Delete:
		request = c.server.metadata.Delete().SetHeader("Content-Type", runtime.ContentTypeJSON)
	case patch.JSONPatch:
		request = c.server.metadata.Patch(types.JSONPatchType)
	case patch.MergePatch:
		request = c.server.metadata.Patch(types.MergePatchType)
	default:
		return nil, fmt.Errorf("unknown verb %q", w.Verb)
	}
	request, err := c.server.toCollection(ctx, request, w.Target)
	switch {
	case err != nil:
		return nil, err
	case w.Subresource != "":
		request.Name(w.Target.Name).SubResource(w.Subresource)
	case w.Verb != patch.Create:
		request.Name(w.Target.Name)
	default:
		w.Body, err = c.asServed(ctx, w)
	}
	return request.Body([]byte(w.Body)), err
}

// asServed returns a new object with the apiVersion that it is sent to.
func (c *Client) asServed(ctx context.Context, w patch.Write) ([]byte, error) {
	kind := kindOf(w.Target)
	resource, err := c.server.resourceOf(ctx, kind)
	if err != nil || resource.Version == kind.Version {
		return w.Body, err
	}
	var object unstructured.Unstructured
	if err := object.UnmarshalJSON(w.Body); err != nil {
		return nil, err
	}
	object.SetGroupVersionKind(kind.GroupKind().WithVersion(resource.Version))
	return object.MarshalJSON()
}

// inServedVersion sends a request once more if its version of the API has been withdrawn.
// That answer is a 404 too, but unlike that for a missing object it names none.
func (c *Client) inServedVersion(object patch.Ref, send func() error) error {
	err := send()
	answer, _ := errors.AsType[*apierrors.StatusError](err)
	if apierrors.IsNotFound(err) && (apierrors.IsUnexpectedServerError(err) || answer.ErrStatus.Details == nil || answer.ErrStatus.Details.Name == "") {
		c.server.forget(kindOf(object))
		return send()
	}
	return err
}

// toCollection addresses a request to an object's kind in its namespace.
func (s *apiServer) toCollection(ctx context.Context, request *rest.Request, object patch.Ref) (*rest.Request, error) {
	kind := kindOf(object)
	resource, err := s.resourceOf(ctx, kind)
	if errors.Is(err, errNoSuchKind) {
		return nil, apierrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: kind.Kind}, object.Name)
	}
	if err != nil {
		return nil, err
	}
	kind.Version = resource.Version
	return request.AbsPath(dynamic.LegacyAPIPathResolverFunc(kind), kind.GroupVersion().String()).
		NamespaceIfScoped(object.Namespace, resource.Namespaced).Resource(resource.Name), nil
}
