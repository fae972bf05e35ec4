package object

import (
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Proxy is the data plane of a router that a test has plugged in. For the objects
// of its kinds, it takes the place of the simulator's own.
type Proxy struct {
	Kinds []string
	// Route says what a proxy that holds some objects does with a request.
	Route func(objects []*Object, request Request) Answer
}

// Request is an HTTP request.
type Request struct {
	Method, Path string
	Headers      map[string]string
}

// Answer is where a request goes, by the names of Services.
type Answer struct {
	Weights, Mirrors map[string]float64
	Needs            string
}

// Claim makes an object the proxy's, which may be nil, if it is of its kinds.
func (p *Proxy) Claim(o *Object) {
	if p != nil && slices.Contains(p.Kinds, o.Kind) {
		o.Proxy = p
	}
}

// installed has a *Type for each kind of [Install]. Keys name kinds without a
// group, so all the clusters of a process share it.
var installed sync.Map

// Install makes every cluster hold a custom resource, unless it does already.
func Install(kind schema.GroupVersionKind) error { return install(kind, false) }

// InstallOwnKind is [Install] for an [OwnKind].
func InstallOwnKind(kind schema.GroupVersionKind) error { return install(kind, true) }

func install(kind schema.GroupVersionKind, standsIn bool) error {
	if TypeOf(kind.Kind) == nil {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		installed.LoadOrStore(kind.Kind, &Type{
			Kind: kind.Kind, APIVersion: kind.GroupVersion().String(), Plural: plural.Resource, Custom: true, StatusApart: standsIn, standsIn: standsIn,
		})
	}
	if !Held(kind) || TypeOf(kind.Kind).standsIn != standsIn {
		return fmt.Errorf("the simulator has a kind %s, and cannot also hold %s", TypeOf(kind.Kind).GroupKind(), kind.GroupKind())
	}
	return nil
}

func installedType(is func(*Type) bool) *Type {
	for _, value := range installed.Range {
		if t := value.(*Type); is(t) {
			return t
		}
	}
	return nil
}
