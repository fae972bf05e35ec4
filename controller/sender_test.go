package controller

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/patch"
)

// answers is a server that gives each target's answer, by name.
type answers struct {
	patch.Client
	byName map[string]error
	sent   int
}

func (a *answers) Write(_ context.Context, w patch.Write) error {
	a.sent++
	return a.byName[w.Target.Name]
}

func (a *answers) store(ctx context.Context, w patch.Write) (metav1.Object, error) {
	return nil, a.Write(ctx, w)
}

func change(name string) patch.Write {
	return patch.Write{Verb: patch.JSONPatch, Target: patch.Ref{Name: name}, Body: []byte(`[{"op": "test"}, {"op": "add"}]`)}
}

// send sends one plan's writes, and returns its backoff.
func send(t *testing.T, b *backoffs, server *answers, writes ...patch.Write) time.Duration {
	t.Helper()
	s := &sender{storingClient: server, backoffs: b, undone: newUndoneWrites(), rivals: &rivals{}, cachedVersion: func(patch.Ref) string { return "" }}
	for _, w := range writes {
		if err := s.Write(t.Context(), w); !errors.Is(err, server.byName[w.Target.Name]) {
			t.Errorf("got %v, want the server's answer", err)
		}
	}
	return s.retryAfter
}

func TestBackoffIsByTarget(t *testing.T) {
	refused, conflict := apierrors.NewBadRequest("no"), apierrors.NewConflict(schema.GroupResource{}, "a", errors.New("stale"))
	question := patch.Write{Verb: patch.JSONPatch, Target: patch.Ref{Name: "a"}, Body: []byte(`[{"op": "test"}]`)}
	b := newBackoffs()
	for _, step := range []struct {
		name    string
		answers map[string]error
		writes  []patch.Write
		want    time.Duration
	}{
		{"the first refusal", map[string]error{"a": refused}, []patch.Write{change("a")}, 5 * time.Millisecond},
		{"the second", map[string]error{"a": refused}, []patch.Write{change("a")}, 10 * time.Millisecond},
		{"a plan without that target", nil, []patch.Write{change("b")}, 0},
		{"a test that passes", nil, []patch.Write{question}, 0},
		{"a conflict", map[string]error{"a": conflict}, []patch.Write{change("a")}, 0},
		{"the third refusal", map[string]error{"a": refused}, []patch.Write{change("a")}, 20 * time.Millisecond},
		{"two targets", map[string]error{"a": refused, "b": refused}, []patch.Write{change("b"), change("a")}, 5 * time.Millisecond},
		{"a success", nil, []patch.Write{change("a")}, 0},
		{"a refusal after it", map[string]error{"a": refused}, []patch.Write{change("a")}, 5 * time.Millisecond},
	} {
		if got := send(t, b, &answers{byName: step.answers}, step.writes...); got != step.want {
			t.Errorf("%s: got %s, want %s", step.name, got, step.want)
		}
	}

	server := &answers{byName: map[string]error{"a": refused}}
	for range 100 {
		send(t, b, server, change("a"))
	}
	if got := send(t, b, server, change("a")); got != time.Minute {
		t.Errorf("after many refusals: got %s, want a minute", got)
	}
	b.forget(patch.Ref{})
	if got := send(t, b, server, change("a")); got != 5*time.Millisecond {
		t.Errorf("for a new subject: got %s, want 5ms", got)
	}
}

func TestNoPlanCutsARetryAfterShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, server := newBackoffs(), &answers{byName: map[string]error{"a": apierrors.NewTooManyRequests("later", 10)}}
		for _, step := range []struct {
			sleep, want time.Duration
			sent        int
		}{{0, 10 * time.Second, 1}, {4 * time.Second, 6 * time.Second, 1}, {6 * time.Second, 10 * time.Second, 2}} {
			time.Sleep(step.sleep)
			if got := send(t, b, server, change("a")); got != step.want || server.sent != step.sent {
				t.Errorf("got %s after %d requests, want %s after %d", got, server.sent, step.want, step.sent)
			}
		}
	})
}
