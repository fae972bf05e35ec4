package nginx

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// operation is one of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// Write implements [traffic.Router].
func (in *ingresses) Write(split traffic.Split) (writes []patch.Write) {
	for i := range in.pairs {
		p := &in.pairs[i]
		weights, header := split.Weights[p.route], in.liveHeaderTest(p)
		if weights == nil {
			weights = in.routing.Routes[p.route].Weights
		}
		if split.SetManaged {
			header = in.headerTest(p, split.Managed)
		}
		var operations []operation
		switch {
		case p.ours == nil && split.Retreat:
		case p.ours == nil:
			writes = append(writes, in.create(p, in.annotationsFor(p, weights, header), split.Reason))
		case p.users == nil || split.Retreat:
			operations = in.onlyTraffic(p, weights, header)
		default:
			operations = in.everything(p, weights, header)
		}
		if operations != nil {
			writes = append(writes, patch.Write{Verb: patch.JSONPatch, Target: p.ref, Body: encode(operations), Reason: split.Reason})
		}
	}
	return writes
}

func (in *ingresses) create(p *pair, annotations map[string]string, reason string) patch.Write {
	return patch.Write{Verb: patch.Create, Target: p.ref, Reason: reason, Body: encode(&networkingv1.Ingress{
		TypeMeta:   metav1.TypeMeta{APIVersion: p.ref.APIVersion, Kind: p.ref.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: p.ref.Namespace, Name: p.ref.Name, Annotations: annotations, OwnerReferences: in.controller()},
		Spec:       in.specFor(p.users),
	})}
}

func (in *ingresses) controller() []metav1.OwnerReference {
	return []metav1.OwnerReference{*metav1.NewControllerRef(in.owner, schema.FromAPIVersionAndKind(in.spec.Owner.APIVersion, in.spec.Owner.Kind))}
}

// everything brings the whole canary Ingress up to date, if it is as it was read.
func (in *ingresses) everything(p *pair, weights []int64, header map[string]string) (operations []operation) {
	if annotations := in.annotationsFor(p, weights, header); !maps.Equal(annotations, p.ours.Annotations) {
		operations = append(operations, operation{"add", "/metadata/annotations", annotations})
	}
	if spec := in.specFor(p.users); !hasSpec(p.ours, &spec) {
		spec.IngressClassName = cmp.Or(spec.IngressClassName, p.ours.Spec.IngressClassName)
		operations = append(operations, operation{"add", "/spec", spec})
	}
	if len(p.ours.OwnerReferences) == 0 {
		operations = append(operations, operation{"add", "/metadata/ownerReferences", in.controller()})
	}
	if operations == nil || p.ours.ResourceVersion == "" {
		return operations
	}
	return append(operations, operation{"replace", "/metadata/resourceVersion", p.ours.ResourceVersion})
}

// onlyTraffic changes the weight and the header test. It depends on nothing but
// their old values, so that nobody's edits can hold up an abort.
func (in *ingresses) onlyTraffic(p *pair, weights []int64, header map[string]string) (operations []operation) {
	have, want := p.ours.Annotations, map[string]string{}
	maps.Copy(want, have)
	if !slices.Equal(weights, in.routing.Routes[p.route].Weights) {
		in.setWeights(want, weights)
	}
	keys := in.headerKeys()
	if in.hasHeaderRoute(p) {
		for _, key := range keys {
			delete(want, key)
		}
	}
	maps.Copy(want, header)
	for _, key := range append(keys[:], in.keys.weight, in.keys.total) {
		path := "/metadata/annotations/" + strings.ReplaceAll(key, "/", "~1")
		old, had := have[key]
		value, keep := want[key]
		if had == keep && old == value {
			continue
		}
		if had {
			operations = append(operations, operation{"test", path, old}, operation{Op: "remove", Path: path})
		}
		if keep {
			operations = append(operations, operation{"add", path, value})
		}
	}
	return operations
}

// UpdateMarks implements [router.Marker]. It deletes the canary Ingress of a
// name that has left the list, once that has given its traffic back.
func (in *ingresses) UpdateMarks() (writes []patch.Write) {
	for i := range in.pairs {
		if p := &in.pairs[i]; p.field == "" && in.routing.Routes[p.route].Weights[canary] == 0 && !in.hasHeaderRoute(p) {
			writes = append(writes, remove(p.ours, "delete the canary Ingress: the Rollout no longer names its Ingress"))
		}
	}
	return writes
}

func remove(ours metav1.Object, reason string) patch.Write {
	return patch.Write{Verb: patch.Delete, Target: ingressRef(ours.GetNamespace(), ours.GetName()), Reason: reason, Body: encode(&metav1.DeleteOptions{
		TypeMeta:      metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
		Preconditions: &metav1.Preconditions{UID: new(ours.GetUID()), ResourceVersion: new(ours.GetResourceVersion())},
	})}
}

func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value) // API types, strings and their maps always encode
	return data
}
