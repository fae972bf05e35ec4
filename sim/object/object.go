// Package object holds the simulated cluster's objects. A stored object never
// changes, so any number of worlds share it, and each of its forms (typed,
// JSON, tree) is worked out on first use. Goroutines may share stored objects.
package object

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

// Key names an object.
type Key struct{ Kind, Namespace, Name string }

// KeyOf drops a reference's API version.
func KeyOf(ref patch.Ref) Key { return Key{ref.Kind, ref.Namespace, ref.Name} }

// Ref adds the API version under which the kind is served.
func (k Key) Ref() patch.Ref {
	return patch.Ref{APIVersion: TypeOf(k.Kind).APIVersion, Kind: k.Kind, Namespace: k.Namespace, Name: k.Name}
}

// Sibling names another object in the same namespace.
func (k Key) Sibling(kind, name string) Key { return Key{kind, k.Namespace, name} }

func (k Key) String() string { return k.Kind + "/" + k.Name }

func (k Key) compare(other Key) int {
	if k.Kind != other.Kind {
		return strings.Compare(k.Kind, other.Kind)
	}
	return cmp.Or(strings.Compare(k.Namespace, other.Namespace), strings.Compare(k.Name, other.Name))
}

// Object is one version of an API object. Whoever makes one, by [Decode], [New]
// or [Object.Copy], may change it until it is stored or first read as JSON.
type Object struct {
	Key
	Meta *metav1.ObjectMeta
	// Managers says who last changed each field that drift is reported for.
	Managers map[Field]string
	// Proxy, if set, says what the object does to requests.
	Proxy *Proxy
	// Targets are the load balancer's target groups that hold a Pod.
	Targets []Target
	// Computed is the status that the cluster last worked out for a
	// PodDisruptionBudget. A scenario may have patched the stored one since.
	Computed *policyv1.PodDisruptionBudgetStatus

	value  metav1.Object
	status json.RawMessage
	forms  *forms
}

// forms are what has been worked out of an object so far.
type forms struct {
	spec    atomic.Pointer[json.RawMessage]
	tree    atomic.Pointer[map[string]any]
	derived atomic.Pointer[any]
}

// once returns what is in a slot, after filling an empty one. Goroutines that
// race all get the same value.
func once[T any](slot *atomic.Pointer[T], compute func() T) T {
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, new(compute()))
	}
	return *slot.Load()
}

// ChurnAnnotation is the annotation that somebody keeps changing. It means nothing.
const ChurnAnnotation = "example.com/touched"

// Field is a member of an object's spec or, with Annotation, an annotation.
type Field struct {
	Name       string
	Annotation bool
}

// Target is a pod's place in one target group.
type Target struct {
	Ingress, Service string
	// Since is when the pod was registered. It is Healthy a little later.
	Since   time.Time
	Healthy bool
}

// New wraps a value of a built-in kind.
func New(kind string, value metav1.Object) *Object {
	return &Object{Key: Key{kind, value.GetNamespace(), value.GetName()}, Meta: metaOf(value), value: value, forms: &forms{}}
}

func metaOf(value metav1.Object) *metav1.ObjectMeta {
	return value.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)
}

// As returns the typed value, or nil if o is nil or of another type.
func As[T any](o *Object) *T {
	if o == nil {
		return nil
	}
	value, _ := any(o.value).(*T)
	return value
}

// Value returns the object as a controller's cache holds it: typed or, for
// the kinds of a router's own and an [OwnKind], unstructured.
func (o *Object) Value() metav1.Object {
	if ro := As[v1alpha1.Rollout](o); o.value == nil || ro != nil && ro.Paths != nil {
		return &unstructured.Unstructured{Object: o.Tree()}
	}
	return o.value
}

// Copy returns a shallow copy, whose metadata and status may be assigned to.
func (o *Object) Copy() *Object {
	next := *o
	next.forms = &forms{}
	next.forms.spec.Store(o.forms.spec.Load())
	next.forms.derived.Store(o.forms.derived.Load())
	if o.value == nil {
		next.Meta = new(*o.Meta)
		return &next
	}
	from := reflect.ValueOf(o.value).Elem()
	to := reflect.New(from.Type())
	to.Elem().Set(from)
	next.value = to.Interface().(metav1.Object)
	next.Meta = metaOf(next.value)
	return &next
}

// SetStatus takes the status of another object of a kind with a typed status,
// or clears it if that is nil.
func (o *Object) SetStatus(from *Object) {
	if from == nil {
		o.status = nil
		o.field("Status").SetZero()
		return
	}
	o.status = from.status
	o.field("Status").Set(from.field("Status"))
}

func (o *Object) field(name string) reflect.Value {
	return reflect.ValueOf(o.value).Elem().FieldByName(name)
}

// Spec returns the JSON of the spec. Equal specs give equal bytes.
func (o *Object) Spec() json.RawMessage {
	return once(&o.forms.spec, func() json.RawMessage {
		if o.Kind == PodTemplate {
			return Marshal(o.field("Template").Addr().Interface())
		}
		return Marshal(o.field("Spec").Addr().Interface())
	})
}

// Status returns the JSON of the status, if there is one.
func (o *Object) Status() json.RawMessage {
	if t := TypeOf(o.Kind); t.Custom || !t.StatusApart {
		return o.status
	}
	return Marshal(o.field("Status").Addr().Interface())
}

// JSON returns the whole object.
func (o *Object) JSON() []byte {
	t := TypeOf(o.Kind)
	data := append(make([]byte, 0, 1024+len(o.Spec())+len(o.status)), `{"apiVersion":"`+t.APIVersion+`","kind":"`+t.Kind+`"`...)
	member := func(name string, value []byte) {
		if value != nil {
			data = append(append(data, `,"`+name+`":`...), value...)
		}
	}
	member("metadata", Marshal(o.Meta))
	if o.Kind == PodTemplate {
		member("template", o.Spec())
	} else {
		member("spec", o.Spec())
	}
	member("status", o.Status())
	return append(data, '}')
}

// Tree returns the object as decoded JSON, which must not be changed. It is
// nil for a nil object.
func (o *Object) Tree() map[string]any {
	if o == nil {
		return nil
	}
	return once(&o.forms.tree, func() (tree map[string]any) {
		if err := utiljson.Unmarshal(o.JSON(), &tree); err != nil {
			panic(err) // every part was valid JSON when it was stored
		}
		return tree
	})
}

// Derived returns derive(o). An object caches the first value that is derived of it.
func Derived[T any](o *Object, derive func(*Object) T) T {
	if value, ok := once(&o.forms.derived, func() any { return derive(o) }).(T); ok {
		return value
	}
	return derive(o)
}

// Owner returns the reference to the controlling owner, or nil.
func (o *Object) Owner() *metav1.OwnerReference { return metav1.GetControllerOfNoCopy(o.Meta) }

// OwnedBy reports whether owner controls o.
func (o *Object) OwnedBy(owner *Object) bool {
	ref := o.Owner()
	return ref != nil && owner != nil && ref.UID == owner.Meta.UID
}

// Terminating reports whether o has been deleted, and stays for its finalizers.
func (o *Object) Terminating() bool { return o.Meta.DeletionTimestamp != nil }

// Awaits reports whether o is terminating and still has a finalizer.
func (o *Object) Awaits(finalizer string) bool {
	return o.Terminating() && slices.Contains(o.Meta.Finalizers, finalizer)
}

// Marshal encodes a value that cannot fail to encode: an API type, or a tree
// that came from JSON.
func Marshal(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
