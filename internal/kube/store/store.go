// Package store holds the objects that one plan reads, and knows which of
// those that it lacks were looked for.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
)

// Store is a set of objects. The zero value is empty.
type Store struct {
	entries []entry
	// lastNamed is 1 + the index of the last entry with a name. Few share one,
	// and a map by kind and namespace too takes twice as long to fill.
	lastNamed map[string]int
	answered  map[patch.Query]bool
	// unread has the optional queries that could not be answered.
	unread []patch.Ref
	// Urgent has any failure of an optional query, and not only a refusal, leave it unread.
	Urgent bool
	// Complete says that whatever was not added does not exist.
	Complete bool
}

type entry struct {
	kind   schema.GroupKind
	object metav1.Object
	// namesake is 1 + the index of the previous entry with the same name.
	namesake int
}

// Add adds objects, replacing any of the same name.
func (s *Store) Add(objects ...metav1.Object) error { return s.add(patch.Ref{}, objects) }

func (s *Store) add(asked patch.Ref, objects []metav1.Object) error {
	if s.lastNamed == nil {
		const usual = 16 // objects of one Rollout
		s.lastNamed, s.entries = make(map[string]int, usual), make([]entry, 0, usual)
	}
	s.entries = slices.Grow(s.entries, len(objects))
	for _, object := range objects {
		kind, object, err := normalize(object, asked)
		if err != nil {
			return err
		}
		name := object.GetName()
		if e := s.find(kind, object.GetNamespace(), name); e != nil {
			e.object = object
			continue
		}
		s.entries = append(s.entries, entry{kind, object, s.lastNamed[name]})
		s.lastNamed[name] = len(s.entries)
	}
	return nil
}

func (e *entry) is(kind schema.GroupKind) bool {
	return e.kind.Kind == kind.Kind && (e.kind.Group == kind.Group || e.kind.Group == anyGroup)
}

func (s *Store) find(kind schema.GroupKind, namespace, name string) *entry {
	for i := s.lastNamed[name]; i > 0; i = s.entries[i-1].namesake {
		if e := &s.entries[i-1]; e.is(kind) && (e.object.GetNamespace() == namespace || kind == kinds.ClusterAnalysisTemplate.GroupKind()) {
			return e
		}
	}
	return nil
}

// Answer adds what a query found, which may be nothing.
func (s *Store) Answer(q patch.Query, objects ...metav1.Object) error {
	if err := s.add(q.Ref, objects); err != nil {
		return err
	}
	if s.answered == nil {
		s.answered = map[patch.Query]bool{}
	}
	s.answered[q] = true
	return nil
}

// Unanswered returns the queries whose answers are not known, once each.
func (s *Store) Unanswered(queries []patch.Query) (open []patch.Query) {
	seen := map[patch.Query]bool{}
	for _, q := range queries {
		if !s.Complete && !s.answered[q] && !seen[q] && s.Get(q.Ref) == nil {
			open, seen[q] = append(open, q), true
		}
	}
	return open
}

// Fill reads until needs returns nothing more.
func (s *Store) Fill(ctx context.Context, reader patch.Reader, needs func() []patch.Query) error {
	for queries := needs(); len(queries) > 0; queries = needs() {
		for _, q := range queries {
			if err := s.read(ctx, reader, q); err != nil {
				return fmt.Errorf("read %s: %w", q.Ref, err)
			}
		}
	}
	s.Complete = true
	return nil
}

func (s *Store) read(ctx context.Context, reader patch.Reader, q patch.Query) error {
	objects, err := reader.Read(ctx, patch.Query{Ref: q.Ref, Controller: q.Controller})
	switch {
	case err == nil:
		return s.Answer(q, objects...)
	case q.Optional && (s.Urgent || apierrors.IsForbidden(err)):
		s.unread = append(s.unread, q.Ref)
		return s.Answer(q)
	}
	return err
}

// Unread reports whether an optional query failed, so that its objects may exist.
func (s *Store) Unread(ref patch.Ref) bool { return slices.Contains(s.unread, ref) }

// ErrNoState is the error for a State that was not made by its package.
var ErrNoState = errors.New("the state is empty; make it with Gather")

// Incomplete returns an error if there are open queries.
func Incomplete(open []patch.Query) error {
	if len(open) == 0 {
		return nil
	}
	return fmt.Errorf("the state lacks the answers to %d queries, first for %s; answer what Needs returns, or call MarkComplete", len(open), open[0].Ref)
}

// Get returns an object, in whichever version of its API, or nil.
func (s *Store) Get(ref patch.Ref) metav1.Object {
	if e := s.find(kinds.GroupKindOf(ref.APIVersion, ref.Kind), ref.Namespace, ref.Name); e != nil {
		return e.object
	}
	return nil
}

// List returns the objects of ref's kind and namespace, or of all if it has
// none, oldest first.
func (s *Store) List(ref patch.Ref) []metav1.Object {
	return listOf(s, kinds.GroupKindOf(ref.APIVersion, ref.Kind), func(object metav1.Object) bool { return ref.Namespace == "" || object.GetNamespace() == ref.Namespace })
}

// Object is Get for a known kind.
func (s *Store) Object(kind kinds.Kind, namespace, name string) metav1.Object {
	return s.Get(kind.Named(namespace, name))
}

// Get returns an object as its Go type, or nil.
func Get[T metav1.Object](s *Store, kind kinds.Kind, namespace, name string) T {
	object, _ := s.Object(kind, namespace, name).(T)
	return object
}

// List returns the objects of a kind that keep accepts, oldest first.
func List[T metav1.Object](s *Store, kind kinds.Kind, keep func(T) bool) []T {
	return listOf(s, kind.GroupKind(), keep)
}

func listOf[T metav1.Object](s *Store, kind schema.GroupKind, keep func(T) bool) (list []T) {
	for i, e := range s.entries {
		if !e.is(kind) {
			continue
		}
		if object, ok := e.object.(T); ok && keep(object) {
			if list == nil {
				list = make([]T, 0, min(16, len(s.entries)-i))
			}
			list = append(list, object)
		}
	}
	slices.SortFunc(list, func(a, b T) int {
		if age := a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time); age != 0 {
			return age
		}
		return cmp.Or(strings.Compare(a.GetName(), b.GetName()), strings.Compare(a.GetNamespace(), b.GetNamespace()))
	})
	return list
}

// Owned returns the objects of a kind that owner controls, oldest first.
func Owned[T metav1.Object](s *Store, kind, ownerKind kinds.Kind, owner metav1.Object) []T {
	return List(s, kind, func(object T) bool { return ownerKind.Controls(owner, object) })
}

// Named returns the query for one object.
func Named(kind kinds.Kind, namespace, name string) patch.Query {
	return patch.Query{Ref: kind.Named(namespace, name)}
}

// Attempt returns the query for an object that owner is to have under a name or, once
// that is found to be another's, for all. Two taken names would else be tried in turn for ever.
func Attempt(s *Store, kind, ownerKind kinds.Kind, owner metav1.Object, name string) patch.Query {
	if found := s.Object(kind, owner.GetNamespace(), name); found != nil && !ownerKind.Controls(owner, found) {
		name = ""
	}
	return Named(kind, owner.GetNamespace(), name)
}

// OwnedBy returns the query for the objects of a kind that owner controls.
func OwnedBy(kind kinds.Kind, owner metav1.Object) patch.Query {
	return patch.Query{Ref: kind.Named(owner.GetNamespace(), ""), Controller: owner.GetUID()}
}
