package controller

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

// versions is a server whose objects "a" and "b", of any kind, have one version.
type versions struct {
	answers
	version string
	// refusal is its answer to a read.
	refusal error
	delay   time.Duration

	mu       sync.Mutex
	requests []string
}

func (v *versions) serve(request string) {
	time.Sleep(v.delay)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.requests = append(v.requests, request)
	slices.Sort(v.requests)
}

func (v *versions) ResourceVersion(_ context.Context, object patch.Ref) (string, error) {
	v.serve("get " + object.Name)
	return v.version, v.refusal
}

func (v *versions) list(context.Context, patch.Ref) ([]metav1.PartialObjectMetadata, error) {
	v.serve("list")
	return []metav1.PartialObjectMetadata{
		{ObjectMeta: metav1.ObjectMeta{Name: "a", ResourceVersion: v.version}}, {ObjectMeta: metav1.ObjectMeta{Name: "b", ResourceVersion: v.version}},
	}, v.refusal
}

func (v *versions) patch(ctx context.Context, w patch.Write) (string, error) {
	return "patched", v.Write(ctx, w)
}

func planOf(changes patch.Changes) plan { return plan{Plan: rollout.Plan{Changes: changes}} }

func (v *versions) read(ctx context.Context, changes patch.Changes, cachedObjects int) *guardAnswers {
	return readGuards(ctx, v, readByKind(new(planOf(changes)), func(patch.Query) ([]metav1.Object, error) { return make([]metav1.Object, cachedObjects), nil }))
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
		_, err := patch.Apply(t.Context(), server.read(t.Context(), changes, test.cached), changes)
		if !errors.Is(err, test.want) || !slices.Equal(server.requests, test.requests) {
			t.Errorf("%s: got %v after %q, want %v after %q", name, err, server.requests, test.want, test.requests)
		}
	}
}

func TestPodsAreNeverListed(t *testing.T) {
	server, changes := &versions{version: "1"}, patch.Changes{Guards: []patch.Guard{guardOf("Pod", "a", "1"), guardOf("Pod", "b", "1")}}
	if _, err := patch.Apply(t.Context(), server.read(t.Context(), changes, 2), changes); err != nil || slices.Contains(server.requests, "list") {
		t.Errorf("got %v after %q", err, server.requests)
	}
}

func TestAListAnswersOnlyOnce(t *testing.T) {
	server, guards := &versions{version: "1"}, []patch.Guard{guardOf("Service", "a", "1"), guardOf("Service", "b", "1")}
	client := server.read(t.Context(), patch.Changes{Guards: guards}, 2)
	for _, version := range []string{"1", "2"} {
		server.version = version
		if got, err := client.ResourceVersion(t.Context(), guards[0].Object); err != nil || got != version {
			t.Errorf("got %q and %v, want %q", got, err, version)
		}
	}
}

func TestAListThatFailsConfirmsNoGuard(t *testing.T) {
	server := &versions{version: "1", refusal: errors.New("forbidden")}
	changes := patch.Changes{Guards: []patch.Guard{guardOf("Service", "a", "1"), guardOf("Service", "c", "")}, Writes: []patch.Write{change("a")}}
	if _, err := patch.Apply(t.Context(), server.read(t.Context(), changes, 2), changes); !errors.Is(err, server.refusal) || server.sent > 0 {
		t.Errorf("got %v after %d writes", err, server.sent)
	}
}

func TestAFewGuardsAreReadAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var guards []patch.Guard
		for i := range 2 * readsAtOnce {
			guards = append(guards, guardOf("Service", strconv.Itoa(i), "1"))
		}
		server, start := &versions{version: "1", delay: time.Second}, time.Now()
		_, err := patch.Apply(t.Context(), readGuards(t.Context(), server, readEach(guards)), patch.Changes{Guards: guards})
		if took := time.Since(start); err != nil || took != 2*server.delay || len(server.requests) != len(guards) {
			t.Errorf("got %v after %s and %q, want two rounds of reads", err, took, server.requests)
		}
	})
}
