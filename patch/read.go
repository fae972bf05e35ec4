package patch

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Query asks for one object or, if Name is empty, for the objects of a kind in
// a namespace. With no Namespace either, it asks for those of every namespace
// that the Reader can see. Queries are comparable, so they can key an index.
type Query struct {
	Ref
	// Controller narrows a list to the objects whose controlling owner has
	// this UID. A Reader may ignore it and return more.
	Controller types.UID `json:"controller,omitempty"`
	// Optional says that the plan can do without the answer: if you may not read
	// the objects, answer with none. A Reader is never given it.
	Optional bool `json:"optional,omitempty"`
}

// Reader answers queries, usually from a cache, which may be stale.
type Reader interface {
	// Read returns the objects that q asks for. An object or a kind that does
	// not exist gives no objects and no error. The objects are never
	// modified, so they need not be copies.
	Read(ctx context.Context, q Query) ([]metav1.Object, error)
}

// Cluster is all that one pass of a controller needs. A reconcile function that
// takes one can run against a real cluster, and in package rollouttest.
type Cluster interface {
	Reader
	Client
	Now() time.Time
}
