package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// user does what a person does with kubectl. Objects are named as there:
// "rollout/web", or "events" for a list, which has only the operator's.
type user struct {
	t      testing.TB
	client client.Client
	// namespace is the one that client works in, if any.
	namespace string
	// instance is the instance id that apply gives to Rollouts.
	instance string
}

var kindsByShortName = map[string]schema.GroupVersionKind{
	"crd":         {Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"},
	"rollout":     {Group: "argoproj.io", Version: "v1alpha1", Kind: "Rollout"},
	"app":         {Group: "example.com", Version: "v1", Kind: "App"},
	"experiment":  {Group: "argoproj.io", Version: "v1alpha1", Kind: "Experiment"},
	"run":         {Group: "argoproj.io", Version: "v1alpha1", Kind: "AnalysisRun"},
	"vs":          {Group: "networking.istio.io", Version: "v1", Kind: "VirtualService"},
	"dr":          {Group: "networking.istio.io", Version: "v1", Kind: "DestinationRule"},
	"ingress":     {Group: "networking.k8s.io", Version: "v1", Kind: "Ingress"},
	"tcproute":    {Group: "gateway.networking.k8s.io", Version: "v1alpha2", Kind: "TCPRoute"},
	"tcproute.v1": {Group: "gateway.networking.k8s.io", Version: "v1", Kind: "TCPRoute"},
	"deploy":      {Group: "apps", Version: "v1", Kind: "Deployment"},
	"rs":          {Group: "apps", Version: "v1", Kind: "ReplicaSet"},
	"job":         {Group: "batch", Version: "v1", Kind: "Job"},
	"lease":       {Group: "coordination.k8s.io", Version: "v1", Kind: "Lease"},
	"svc":         {Version: "v1", Kind: "Service"},
	"pod":         {Version: "v1", Kind: "Pod"},
	"events":      {Version: "v1", Kind: "Event"},
	"quota":       {Version: "v1", Kind: "ResourceQuota"},
}

// newUser works in a new namespace.
func (c *cluster) newUser(t testing.TB) user {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	check(t, c.admin.Create(t.Context(), namespace))
	return user{t: t, client: client.NewNamespacedClient(c.admin, namespace.Name), namespace: namespace.Name}
}

// newTenant is a user whose Rollouts are run only by an operator of its own.
func (c *cluster) newTenant(t testing.TB) user {
	t.Helper()
	u := c.newUser(t)
	u.instance = u.namespace
	return u
}

// startOperator starts a tenant's operator.
func (u user) startOperator(kubeconfig string, flags ...string) *process {
	u.t.Helper()
	return startOperator(u.t, kubeconfig, append(flags, "--namespace="+u.namespace, "--instance-id="+u.instance)...)
}

func (u user) read(path string) []*unstructured.Unstructured {
	u.t.Helper()
	file, err := os.Open(path)
	check(u.t, err)
	defer file.Close()
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(file); ; {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(&object.Object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		check(u.t, err)
		if object.Object != nil {
			objects = append(objects, object)
		}
	}
}

// apply syncs files as a GitOps tool does.
func (u user) apply(paths ...string) {
	u.t.Helper()
	for _, path := range paths {
		for _, object := range u.read(path) {
			u.applyObject(object)
		}
	}
}

func (u user) applyObject(object *unstructured.Unstructured) {
	u.t.Helper()
	if u.instance != "" && object.GetKind() == "Rollout" {
		object.SetLabels(map[string]string{v1alpha1.InstanceIDLabel: u.instance})
	}
	// A CRD is served a moment after it is established.
	eventually(u.t, func() error {
		return u.client.Apply(u.t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("gitops"), client.ForceOwnership)
	})
}

func named(name string) *unstructured.Unstructured {
	kind, name, _ := strings.Cut(name, "/")
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kindsByShortName[kind])
	object.SetName(name)
	return object
}

func (u user) merge(name, body string) {
	u.t.Helper()
	check(u.t, u.client.Patch(u.t.Context(), named(name), client.RawPatch(types.MergePatchType, []byte(body))))
}

func (u user) updateImage(name string) {
	u.t.Helper()
	body := []byte(`[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "web:v2"}]`)
	check(u.t, u.client.Patch(u.t.Context(), named(name), client.RawPatch(types.JSONPatchType, body)))
}

func (u user) promote() {
	u.t.Helper()
	body := client.RawPatch(types.MergePatchType, []byte(`{"status": {"pauseConditions": null}}`))
	check(u.t, u.client.Status().Patch(u.t.Context(), named("rollout/web"), body))
}

func (u user) abort() {
	u.t.Helper()
	body := client.RawPatch(types.MergePatchType, []byte(`{"status": {"abort": true}}`))
	check(u.t, u.client.Status().Patch(u.t.Context(), named("rollout/web"), body))
}

// pauseCanary brings a Rollout of some files to the pause of its second revision.
func (u user) pauseCanary(paths ...string) {
	u.t.Helper()
	u.apply(paths...)
	u.awaitPhase(1, "Healthy")
	u.updateImage("rollout/web")
	u.awaitPhase(2, "Paused")
}

func (u user) delete(name string) {
	u.t.Helper()
	check(u.t, u.client.Delete(u.t.Context(), named(name)))
}

func (u user) get(name, path string) (string, error) {
	object := named(name)
	var err error
	if object.GetName() == "" {
		list := &unstructured.UnstructuredList{Object: object.Object}
		var selector client.MatchingFields
		if name == "events" {
			// The control plane has Warnings of its own, as when it repairs a Service's address.
			selector = client.MatchingFields{"source": "rollouts-controller"}
		}
		err = u.client.List(u.t.Context(), list, selector)
		object.Object = list.UnstructuredContent()
	} else {
		err = u.client.Get(u.t.Context(), client.ObjectKeyFromObject(object), object)
	}
	var found strings.Builder
	query := jsonpath.New(name).AllowMissingKeys(true)
	err = errors.Join(err, query.Parse(path), query.Execute(&found, object.Object))
	return found.String(), err
}

// await waits until a JSONPath's output matches pattern, whole, and returns it.
func (u user) await(name, path, pattern string) (found string) {
	u.t.Helper()
	want := regexp.MustCompile("^(?s:" + pattern + ")$")
	eventually(u.t, func() (err error) {
		if found, err = u.get(name, path); err == nil && !want.MatchString(found) {
			return fmt.Errorf("%s %s is %q, want %q", name, path, found, pattern)
		}
		return err
	})
	return found
}

// awaitPhase waits until the Rollout has a phase at a revision, and returns
// the revision's hash.
func (u user) awaitPhase(revision int, phase string) string {
	u.t.Helper()
	var hash string
	eventually(u.t, func() error {
		found, err := u.get("rollout/web", `{.metadata.generation} {.status.observedGeneration} {.status.currentPodHash} `+
			`{.metadata.annotations.rollout\.argoproj\.io/revision} {.status.phase} {.status.message}`)
		f := strings.SplitN(found, " ", 6)
		if err != nil || f[0] != f[1] || f[3] != fmt.Sprint(revision) || f[4] != phase {
			return errors.Join(err, fmt.Errorf("the Rollout is at %q, want revision %d %s", found, revision, phase))
		}
		hash = f[2]
		return nil
	})
	return hash
}
