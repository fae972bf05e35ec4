// Package patch is the boundary between planning and a cluster. It describes
// reads and writes as values, and [Apply] performs the writes through a
// [Client] that the caller implements.
package patch

import "encoding/json"

// Ref names one object.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Namespace is empty for a cluster-scoped object.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String returns the form used in messages: "Service prod/shop".
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// Verb says which API request a [Write] is, and so what its body holds.
// There will be no further verbs or subresources.
type Verb string

const (
	// Create posts the body, a whole object. With the subresource "eviction"
	// the target is a Pod and the body a policy/v1 Eviction.
	Create Verb = "create"
	// JSONPatch sends the body as application/json-patch+json.
	JSONPatch Verb = "patch"
	// MergePatch sends the body as application/merge-patch+json. Commands use
	// it, and the first status of an owner that is no Rollout.
	MergePatch Verb = "merge"
	// Delete sends the body as meta/v1 DeleteOptions.
	Delete Verb = "delete"
)

// Write is one API request. A JSON patch, a deletion or an eviction carries the
// resourceVersion that its target was read with, if it had one, so the server
// refuses it if the target has changed since. The patches of an abort test the
// fields that they depend on instead, so that no other change holds them up.
type Write struct {
	Verb   Verb `json:"verb"`
	Target Ref  `json:"target"`
	// Subresource is empty, "status" or "eviction".
	Subresource string          `json:"subresource,omitempty"`
	Body        json.RawMessage `json:"body"`
	// Reason tells a person, in one line, what changes and why.
	Reason string `json:"reason"`
	// Events are to be recorded only if the write succeeds.
	Events []Event `json:"events,omitempty"`
	// Group names one of [Changes.Groups]. A write without one needs every
	// guard, and every write before it.
	Group string `json:"group,omitempty"`
}

// Event is a Kubernetes Event about the object that was planned for.
type Event struct {
	// Type is "Normal" or "Warning".
	Type string `json:"type"`
	// Reason is one of the constants that begin with Reason.
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Guard is an object that justified a plan, as the plan saw it.
type Guard struct {
	Object Ref `json:"object"`
	// ResourceVersion is empty if the object must not exist.
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// Changes are writes and the guards that justify them. It is always safe to
// confirm all the guards, send the writes in order, and stop after any one.
// [Apply] does better: it goes on with the groups that a failure does not concern.
type Changes struct {
	Guards []Guard `json:"guards,omitempty"`
	Writes []Write `json:"writes,omitempty"`
	Groups []Group `json:"groups,omitempty"`
	// Refusals may be nil.
	Refusals *Refusals `json:"refusals,omitempty"`
}
