package rollout

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/accept"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/router"
)

// State is a Rollout and the objects around it. An object that was not fetched
// differs from one that is absent: see [Needs].
//
// These are held without a copy, and are never modified: the types of
// k8s.io/api and of package v1alpha1, with or without their TypeMeta, and the
// objects of routers, whose packages say which forms they read in place. Any
// other form, such as upstream's types, is converted through JSON, which costs
// more than planning does.
type State struct {
	rollout *v1alpha1.Rollout
	stored  *record.Stored
	objects store.Store
	routers []router.Provider
}

// NewState returns a State that holds only the Rollout. routers are as for [Gather].
func NewState(rollout metav1.Object, routers ...router.Provider) (*State, error) {
	typed, err := store.Expect[*v1alpha1.Rollout](kinds.Rollout, rollout)
	if err != nil {
		return nil, err
	}
	state := &State{rollout: typed, stored: record.Load(&typed.Status), routers: withBuiltInRouters(routers)}
	state.objects.Urgent = typed.Status.Abort
	return state, state.objects.Add(typed)
}

// Add adds objects, of any kind. A query for a list stays open all the same,
// until Answer or MarkComplete.
func (s *State) Add(objects ...metav1.Object) error { return s.objects.Add(objects...) }

// Answer adds what one of the queries of [Needs] found, which may be nothing.
func (s *State) Answer(q patch.Query, objects ...metav1.Object) error {
	return s.objects.Answer(q, objects...)
}

// MarkComplete declares that whatever was not added does not exist.
func (s *State) MarkComplete() { s.objects.Complete = true }

// Needs returns the queries that are still to be answered. Answers can lead to
// more queries; the state is complete when there are none.
func Needs(state *State) []patch.Query {
	if state == nil || state.rollout == nil || state.objects.Complete {
		return nil
	}
	return accept.Needs(state.source(Options{}), strategyOf)
}

// Gather returns the complete State of a Rollout. routers are the caller's own,
// beside those that are built in.
func Gather(ctx context.Context, reader patch.Reader, rollout metav1.Object, routers ...router.Provider) (*State, error) {
	state, err := NewState(rollout, routers...)
	if err != nil {
		return nil, err
	}
	if err := state.fill(ctx, reader); err != nil {
		return nil, err
	}
	return state, nil
}

func (s *State) fill(ctx context.Context, reader patch.Reader) error {
	return s.objects.Fill(ctx, reader, func() []patch.Query { return Needs(s) })
}

func (s *State) isOfAnother(instanceID string) bool {
	return s != nil && s.rollout != nil && s.rollout.Labels[v1alpha1.InstanceIDLabel] != instanceID
}

func (s *State) check() error {
	if s == nil || s.rollout == nil {
		return store.ErrNoState
	}
	return store.Incomplete(Needs(s))
}

func (s *State) source(options Options) snapshot.Source {
	return snapshot.Source{Rollout: s.rollout, Stored: s.stored, Objects: &s.objects, Providers: s.routers, FieldManager: options.FieldManager, Measurer: options.Measurer, Plugins: options.Plugins}
}
