package rollout

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
)

// State is a Rollout and the objects around it. An object that was not fetched
// differs from one that is absent: see [Needs].
//
// These are held without a copy, and are never modified: the types of
// k8s.io/api and of package v1alpha1, with or without their TypeMeta, and Istio
// objects that are unstructured or have the istio.io/api message in a field
// named Spec. Any other form, such as upstream's types, is converted through
// JSON, which costs more than planning does.
type State struct {
	rollout *v1alpha1.Rollout
	objects store.Store
}

// NewState returns a State that holds only the Rollout.
func NewState(rollout metav1.Object) (*State, error) {
	typed, err := store.Expect[*v1alpha1.Rollout](kinds.Rollout, rollout)
	if err != nil {
		return nil, err
	}
	return &State{rollout: typed}, nil
}

// Add adds objects. Kinds that planning does not read are ignored. A query for
// a list stays open all the same, until Answer or MarkComplete.
func (s *State) Add(objects ...metav1.Object) error { return s.objects.Add(objects...) }

// Answer adds what one of the queries of [Needs] found, which may be nothing.
func (s *State) Answer(q patch.Query, objects ...metav1.Object) error {
	return s.objects.Answer(q, objects...)
}

// MarkComplete declares that whatever was not added does not exist.
func (s *State) MarkComplete() { s.objects.Complete = true }

// Gather returns the complete State of a Rollout.
func Gather(ctx context.Context, reader patch.Reader, rollout metav1.Object) (*State, error) {
	state, err := NewState(rollout)
	if err != nil {
		return nil, err
	}
	if err := state.objects.Fill(ctx, reader, func() []patch.Query { return Needs(state) }); err != nil {
		return nil, err
	}
	return state, nil
}

func (s *State) check() error {
	if s == nil || s.rollout == nil {
		return store.ErrNoState
	}
	return store.Incomplete(Needs(s))
}
