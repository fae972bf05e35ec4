package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metascheme "k8s.io/apimachinery/pkg/apis/meta/internalversion/scheme"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/patch"
)

// apiClient is a patch.Client. A write is already a request's body and a guard
// needs one field, so it calls net/http itself, at half the cost of a REST client.
// It never retries: by then the plan may be another.
type apiClient struct {
	http         *http.Client
	server       string
	mapper       meta.RESTMapper
	fieldManager string
	// resources remembers the mapper's answers, which cost as much as a plan.
	resources sync.Map
}

func newAPIClient(mgr manager.Manager, fieldManager string) (*apiClient, error) {
	server, _, err := rest.DefaultServerUrlFor(mgr.GetConfig())
	if err != nil {
		return nil, err
	}
	return &apiClient{
		http: mgr.GetHTTPClient(), server: strings.TrimSuffix(server.String(), "/"), mapper: mgr.GetRESTMapper(), fieldManager: fieldManager,
	}, nil
}

// ResourceVersion implements patch.Client.
func (c *apiClient) ResourceVersion(ctx context.Context, object patch.Ref) (string, error) {
	collection, err := c.collectionOf(object)
	if meta.IsNoMatchError(err) {
		return "", apierrors.NewNotFound(schema.GroupResource{Resource: object.Kind}, object.Name)
	}
	if err != nil {
		return "", err
	}
	const metadataOnly = runtime.ContentTypeProtobuf + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
	var answer bytes.Buffer
	if err := c.send(ctx, http.MethodGet, collection+"/"+url.PathEscape(object.Name), http.Header{"Accept": {metadataOnly}}, nil, &answer); err != nil {
		return "", err
	}
	var found metav1.PartialObjectMetadata
	err = runtime.DecodeInto(metascheme.Codecs.UniversalDeserializer(), answer.Bytes(), &found)
	return found.ResourceVersion, err
}

// Write implements patch.Client.
func (c *apiClient) Write(ctx context.Context, w patch.Write) error {
	err := c.write(ctx, w)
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

func (c *apiClient) write(ctx context.Context, w patch.Write) error {
	how, known := requests[w.Verb]
	if !known {
		return fmt.Errorf("unknown verb %q", w.Verb)
	}
	address, err := c.collectionOf(w.Target)
	if err != nil {
		return err
	}
	if w.Subresource != "" {
		address += "/" + url.PathEscape(w.Target.Name) + "/" + w.Subresource
	} else if w.Verb != patch.Create {
		address += "/" + url.PathEscape(w.Target.Name)
	}
	address += "?fieldManager=" + url.QueryEscape(c.fieldManager)
	return c.send(ctx, how.method, address, http.Header{"Content-Type": {how.contentType}}, w.Body, io.Discard)
}

// send makes one request, and returns a refusal as the server's own error.
func (c *apiClient) send(ctx context.Context, method, address string, header http.Header, body []byte, answer io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = header
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusMultipleChoices {
		_, err = io.Copy(answer, response.Body)
		return err
	}
	text, _ := io.ReadAll(response.Body) // the code alone says enough
	var status metav1.Status
	if runtime.DecodeInto(metascheme.Codecs.UniversalDeserializer(), text, &status) == nil && status.Code != 0 {
		return &apierrors.StatusError{ErrStatus: status}
	}
	return apierrors.NewGenericServerResponse(response.StatusCode, method, schema.GroupResource{}, "", string(text), 0, true)
}

// collectionOf returns the URL of an object's kind in its namespace.
func (c *apiClient) collectionOf(object patch.Ref) (string, error) {
	kind := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
	resource, known := c.resources.Load(kind)
	if !known {
		mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
		if err != nil {
			return "", err
		}
		resource = mapping.Resource.Resource
		c.resources.Store(kind, resource)
	}
	root, namespace := "/apis/", ""
	if kind.Group == "" {
		root = "/api/"
	}
	if object.Namespace != "" {
		namespace = "/namespaces/" + url.PathEscape(object.Namespace)
	}
	return c.server + root + object.APIVersion + namespace + "/" + resource.(string), nil
}
