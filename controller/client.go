package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	request, err := c.toCollection(ctx, c.server.metadata.Get(), object)
	if err != nil {
		return "", err
	}
	var found metav1.PartialObjectMetadata
	err = request.Name(object.Name).SetHeader("Accept", acceptMetadata).Timeout(readTimeout).Do(ctx).Into(&found)
	return found.ResourceVersion, err
}

// Write implements [patch.Client]. It sends the request once, as by the time
// of a retry the plan may be another. If the server asks for a delay, the
// caller owes it: see [apierrors.SuggestsClientDelay].
func (c *Client) Write(ctx context.Context, w patch.Write) error {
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
		return fmt.Errorf("unknown verb %q", w.Verb)
	}
	request, err := c.toCollection(ctx, request, w.Target)
	if err != nil {
		return err
	}
	if w.Subresource != "" {
		request.Name(w.Target.Name).SubResource(w.Subresource)
	} else if w.Verb != patch.Create {
		request.Name(w.Target.Name)
	}
	return request.Param("fieldManager", c.fieldManager).SetHeader("Accept", acceptMetadata).Body([]byte(w.Body)).
		MaxRetries(0).Timeout(writeTimeout).Do(ctx).Error()
}

// toCollection addresses a request to an object's kind in its namespace.
func (c *Client) toCollection(ctx context.Context, request *rest.Request, object patch.Ref) (*rest.Request, error) {
	kind := kindOf(object)
	resource, err := c.server.resourceOf(ctx, kind)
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
