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

// ErrUndone may be wrapped by a [Client] whose write the server has accepted and not
// stored, as when a mutating webhook puts a field back. It counts as a refusal.
var ErrUndone = errors.New("did not stick")

// Client talks to the API server. Its methods return the server's errors as
// they are, so that k8s.io/apimachinery/pkg/api/errors recognises them.
type Client interface {
	// ResourceVersion reads an object's version from the server, never from
	// a cache. A missing object is a NotFound error.
	ResourceVersion(ctx context.Context, object Ref) (string, error)
	// Write sends one request.
	Write(ctx context.Context, w Write) error
}

// Apply confirms the guards and then sends the writes in order. A guard or a
// write that fails stops its own [Group], and those that come after that one.
// It returns the events of the writes that succeeded, with an error too. An
// error that wraps [ErrStale] calls for a new plan; any other calls for
// backing off.
func Apply(ctx context.Context, client Client, changes Changes) ([]Event, error) {
	a := application{client: client, groups: changes.Groups, stopped: map[string]bool{}}
	for _, guard := range changes.Guards {
		if !a.confirmForGroups(ctx, guard) {
			return nil, a.err()
		}
	}
	var events []Event
	for _, w := range changes.Writes {
		if a.maySend(w) && a.send(ctx, w) {
			events = append(events, w.Events...)
		} else {
			a.stopped[w.Group] = true
		}
	}
	if changes.Refusals != nil {
		if w, due := changes.Refusals.report(a.refused); due {
			a.send(ctx, w)
		}
	}
	return events, a.err()
}

// application is the state of one call of Apply.
type application struct {
	client Client
	groups []Group
	// stopped has the groups that cannot be completed, by name.
	stopped map[string]bool

	stale, failures []error
	refused         []refusal
}

// err leaves staleness out if something else has failed, so that the caller backs off.
func (a *application) err() error {
	if len(a.failures) > 0 {
		return errors.Join(a.failures...)
	}
	if len(a.stale) > 0 {
		return a.stale[0]
	}
	return nil
}

func (a *application) note(err error) {
	if errors.Is(err, ErrStale) {
		a.stale = append(a.stale, err)
	} else {
		a.failures = append(a.failures, err)
	}
}

// confirmForGroups stops the groups for which a guard does not hold. It
// returns false if that is all of them.
func (a *application) confirmForGroups(ctx context.Context, guard Guard) bool {
	err := confirm(ctx, a.client, guard)
	if err == nil {
		return true
	}
	picked, holds := false, true
	for _, group := range a.groups {
		if slices.Contains(group.Guards, guard.Object) {
			if picked = true; a.stopped[group.Name] || !a.passes(ctx, group.Tests, guard.Object) && !a.passesAny(ctx, group.Alternatives, guard.Object) {
				a.stopped[group.Name], holds = true, false
			}
		}
	}
	if a.stopped[""] = true; !picked || !holds {
		a.note(err)
	}
	return picked
}

// passes reports whether an object has tests, and the server accepts them all.
func (a *application) passes(ctx context.Context, tests []Write, object Ref) (tested bool) {
	for _, test := range tests {
		if test.Target != object {
			continue
		}
		if tested = true; a.client.Write(ctx, test) != nil {
			return false
		}
	}
	return tested
}

func (a *application) passesAny(ctx context.Context, tests []Write, object Ref) bool {
	return slices.ContainsFunc(tests, func(test Write) bool { return test.Target == object && a.client.Write(ctx, test) == nil })
}

func (a *application) maySend(w Write) bool {
	i := slices.IndexFunc(a.groups, func(group Group) bool { return group.Name == w.Group })
	if i < 0 {
		return len(a.stopped) == 0
	}
	return !a.stopped[w.Group] && !slices.ContainsFunc(a.groups[i].After, func(name string) bool { return a.stopped[name] })
}

func (a *application) send(ctx context.Context, w Write) bool {
	err := a.client.Write(ctx, w)
	if err == nil {
		return true
	}
	if lostRace(ctx, a.client, w, err) {
		a.note(fmt.Errorf("%w: %s %s: %w", ErrStale, w.Verb, w.Target, err))
		return false
	}
	a.note(fmt.Errorf("%s %s: %w", w.Verb, w.Target, err))
	if r, refused := refusalOf(w, err); refused {
		a.refused = append(a.refused, r)
	}
	return false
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
		// A path that has gone, or a test that fails, looks the same as a bad patch.
		version, tests := conditionsOf(w.Body)
		if version != "" {
			return errors.Is(confirm(ctx, client, Guard{w.Target, version}), ErrStale)
		}
		return tests != nil && apierrors.IsInvalid(client.Write(ctx, Write{Verb: JSONPatch, Target: w.Target, Body: tests, Reason: "test whether it has changed"}))
	}
	return false
}

// conditionsOf returns what a JSON patch is conditional on: a resourceVersion,
// or a patch of its test operations.
func conditionsOf(body []byte) (version string, tests json.RawMessage) {
	type operation struct {
		Op    string          `json:"op"`
		Path  string          `json:"path"`
		Value json.RawMessage `json:"value"`
	}
	var operations []operation
	if json.Unmarshal(body, &operations) != nil {
		return "", nil
	}
	if i := slices.IndexFunc(operations, func(op operation) bool { return op.Path == "/metadata/resourceVersion" }); i >= 0 {
		_ = json.Unmarshal(operations[i].Value, &version) // anything but a string is no version
	}
	if operations = slices.DeleteFunc(operations, func(op operation) bool { return op.Op != "test" }); len(operations) > 0 {
		tests, _ = json.Marshal(operations) // they have just been decoded
	}
	return version, tests
}
