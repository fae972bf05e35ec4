package patch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// ErrStale means that the cluster is no longer as the plan saw it. Nothing is
// wrong: read again and plan again.
var ErrStale = errors.New("the plan is stale")

// Client talks to the API server. Its methods return the server's errors as
// they are, so that k8s.io/apimachinery/pkg/api/errors recognises them.
type Client interface {
	// ResourceVersion reads an object's version from the server, never from
	// a cache. A missing object is a NotFound error.
	ResourceVersion(ctx context.Context, object Ref) (string, error)
	// Write sends one request.
	Write(ctx context.Context, w Write) error
}

// Apply confirms the guards and then sends the writes in order, stopping at
// the first failure. It returns the events of the writes that succeeded, with
// an error too. An error that wraps [ErrStale] calls for a new plan; any other
// calls for backing off.
func Apply(ctx context.Context, client Client, changes Changes) ([]Event, error) {
	for _, guard := range changes.Guards {
		if err := confirm(ctx, client, guard); err != nil {
			return nil, err
		}
	}
	var events []Event
	for _, w := range changes.Writes {
		if err := client.Write(ctx, w); err != nil {
			if lostRace(ctx, client, w, err) {
				return events, fmt.Errorf("%w: %s %s: %w", ErrStale, w.Verb, w.Target, err)
			}
			return events, fmt.Errorf("%s %s: %w", w.Verb, w.Target, err)
		}
		events = append(events, w.Events...)
	}
	return events, nil
}

func confirm(ctx context.Context, client Client, guard Guard) error {
	version, err := client.ResourceVersion(ctx, guard.Object)
	if apierrors.IsNotFound(err) {
		version, err = "", nil
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", guard.Object, err)
	}
	if version != guard.ResourceVersion {
		return fmt.Errorf("%w: %s has changed", ErrStale, guard.Object)
	}
	return nil
}

// lostRace reports whether a write failed only because its target had changed.
func lostRace(ctx context.Context, client Client, w Write, err error) bool {
	switch {
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
		return true
	case apierrors.IsNotFound(err):
		// For a new object this means that its kind or namespace is missing.
		return w.Verb != Create || w.Subresource != ""
	case apierrors.IsInvalid(err) && w.Verb == JSONPatch:
		// The server applies operations before it compares versions, so a
		// path that has gone looks the same as a bad patch.
		version := versionIn(w.Body)
		return version != "" && errors.Is(confirm(ctx, client, Guard{w.Target, version}), ErrStale)
	}
	return false
}

// versionIn returns the resourceVersion that a JSON patch is conditional on.
func versionIn(body []byte) string {
	type operation struct {
		Path  string
		Value any
	}
	var operations []operation
	if json.Unmarshal(body, &operations) != nil {
		return ""
	}
	i := slices.IndexFunc(operations, func(op operation) bool { return op.Path == "/metadata/resourceVersion" })
	if i < 0 {
		return ""
	}
	version, _ := operations[i].Value.(string)
	return version
}
