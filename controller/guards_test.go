package controller

import (
	"context"
	"errors"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
)

// versions is a server whose objects "a" and "b", of any kind, have one version.
type versions struct {
	answers
	version  string
	requests []string
}

func (v *versions) ResourceVersion(_ context.Context, object patch.Ref) (string, error) {
	v.requests = append(v.requests, "get "+object.Name)
	return v.version, nil
}

func (v *versions) list(context.Context, patch.Ref) ([]metav1.PartialObjectMetadata, error) {
	v.requests = append(v.requests, "list")
	return []metav1.PartialObjectMetadata{
		{ObjectMeta: metav1.ObjectMeta{Name: "a", ResourceVersion: v.version}}, {ObjectMeta: metav1.ObjectMeta{Name: "b", ResourceVersion: v.version}},
	}, nil
}

func (v *versions) lister(guards []patch.Guard, cachedObjects int) *guardLister {
	return newGuardLister(v, v.list, guards, func(patch.Query) ([]metav1.Object, error) { return make([]metav1.Object, cachedObjects), nil })
}

func guardOf(kind, name, version string) patch.Guard {
	return patch.Guard{Object: patch.Ref{APIVersion: "v1", Kind: kind, Namespace: "prod", Name: name}, ResourceVersion: version}
}

func TestGuardsAreListedWhereThatIsCheaper(t *testing.T) {
	a := guardOf("Service", "a", "1")
	for name, test := range map[string]struct {
		other    patch.Guard
		cached   int
		requests []string
		want     error
	}{
		"two of a kind":        {guardOf("Service", "b", "1"), 4, []string{"list"}, nil},
		"one has changed":      {guardOf("Service", "b", "0"), 4, []string{"list"}, patch.ErrStale},
		"one is gone":          {guardOf("Service", "c", "1"), 4, []string{"list"}, patch.ErrStale},
		"one is still missing": {guardOf("Service", "c", ""), 4, []string{"list"}, nil},
		"one has appeared":     {guardOf("Service", "b", ""), 4, []string{"list"}, patch.ErrStale},
		"a crowded namespace":  {guardOf("Service", "b", "1"), 5, []string{"get a", "get b"}, nil},
		"two kinds":            {guardOf("ConfigMap", "b", "1"), 1, []string{"get a", "get b"}, nil},
	} {
		server, changes := &versions{version: "1"}, patch.Changes{Guards: []patch.Guard{a, test.other}}
		_, err := patch.Apply(t.Context(), server.lister(changes.Guards, test.cached), changes)
		if !errors.Is(err, test.want) || !slices.Equal(server.requests, test.requests) {
			t.Errorf("%s: got %v after %q, want %v after %q", name, err, server.requests, test.want, test.requests)
		}
	}
}

func TestPodsAreNeverListed(t *testing.T) {
	server, changes := &versions{version: "1"}, patch.Changes{Guards: []patch.Guard{guardOf("Pod", "a", "1"), guardOf("Pod", "b", "1")}}
	if _, err := patch.Apply(t.Context(), server.lister(changes.Guards, 2), changes); err != nil || slices.Contains(server.requests, "list") {
		t.Errorf("got %v after %q", err, server.requests)
	}
}

func TestAListAnswersOnlyOnce(t *testing.T) {
	server, guards := &versions{version: "1"}, []patch.Guard{guardOf("Service", "a", "1"), guardOf("Service", "b", "1")}
	client := server.lister(guards, 2)
	for _, version := range []string{"1", "2"} {
		server.version = version
		if got, err := client.ResourceVersion(t.Context(), guards[0].Object); err != nil || got != version {
			t.Errorf("got %q and %v, want %q", got, err, version)
		}
	}
}
