package patch_test

import (
	"context"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/patch"
)

// server has objects at version 1, and fails the writes to the one named "bad".
type server struct {
	readErr, writeErr error
	written           []string
}

func (s *server) ResourceVersion(_ context.Context, object patch.Ref) (string, error) {
	if object.Name == "absent" {
		return "", apierrors.NewNotFound(schema.GroupResource{}, object.Name)
	}
	return "1", s.readErr
}

func (s *server) Write(_ context.Context, w patch.Write) error {
	if w.Target.Name == "bad" {
		return s.writeErr
	}
	s.written = append(s.written, w.Target.Name)
	return nil
}

func write(verb patch.Verb, name, version string) patch.Write {
	return patch.Write{
		Verb: verb, Target: patch.Ref{Kind: "Service", Name: name}, Events: []patch.Event{{Reason: name}},
		Body: []byte(`[{"op":"replace","path":"/metadata/resourceVersion","value":"` + version + `"}]`),
	}
}

func TestGuardsAreConfirmedBeforeAnyWrite(t *testing.T) {
	for name, c := range map[string]struct {
		object, version string
		readErr         error
		writes          int
		stale           bool
	}{
		"unchanged":    {object: "web", version: "1", writes: 1},
		"still absent": {object: "absent", writes: 1},
		"changed":      {object: "web", version: "0", stale: true},
		"deleted":      {object: "absent", version: "1", stale: true},
		"created":      {object: "web", stale: true},
		"unreadable":   {object: "web", version: "1", readErr: errors.New("no answer")},
	} {
		s := &server{readErr: c.readErr}
		_, err := patch.Apply(t.Context(), s, patch.Changes{
			Guards: []patch.Guard{{Object: patch.Ref{Name: c.object}, ResourceVersion: c.version}},
			Writes: []patch.Write{write(patch.JSONPatch, "a", "1")},
		})
		if len(s.written) != c.writes || errors.Is(err, patch.ErrStale) != c.stale || (err == nil) != (c.writes == 1) {
			t.Errorf("%s: %d writes and the error %v", name, len(s.written), err)
		}
	}
}

func TestApplyStopsAtTheFirstFailure(t *testing.T) {
	var resource schema.GroupResource
	invalid := apierrors.NewInvalid(schema.GroupKind{}, "bad", nil)
	for name, c := range map[string]struct {
		write patch.Write
		err   error
		stale bool
	}{
		"conflict":               {write(patch.JSONPatch, "bad", "0"), apierrors.NewConflict(resource, "bad", nil), true},
		"name taken":             {write(patch.Create, "bad", ""), apierrors.NewAlreadyExists(resource, "bad"), true},
		"object gone":            {write(patch.Delete, "bad", "1"), apierrors.NewNotFound(resource, "bad"), true},
		"kind not served":        {write(patch.Create, "bad", ""), apierrors.NewNotFound(resource, "bad"), false},
		"path gone with a write": {write(patch.JSONPatch, "bad", "0"), invalid, true},
		"refused as invalid":     {write(patch.JSONPatch, "bad", "1"), invalid, false},
		"server error":           {write(patch.JSONPatch, "bad", "0"), apierrors.NewInternalError(errors.New("down")), false},
	} {
		s := &server{writeErr: c.err}
		events, err := patch.Apply(t.Context(), s, patch.Changes{Writes: []patch.Write{write(patch.JSONPatch, "a", "1"), c.write, write(patch.JSONPatch, "b", "1")}})
		if !errors.Is(err, c.err) || errors.Is(err, patch.ErrStale) != c.stale {
			t.Errorf("%s: got %v, want stale: %v", name, err, c.stale)
		}
		if diff := cmp.Diff([]patch.Event{{Reason: "a"}}, events) + cmp.Diff([]string{"a"}, s.written); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
