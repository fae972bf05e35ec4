package controller

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

const (
	firstHold = time.Second
	// maxRetreatHold lets an abort land soon after its write sticks again.
	maxRetreatHold = 5 * time.Second
	lookForWebhook = "; look for a mutating admission webhook or policy"
)

// undoneWrites finds the writes that the server accepts and does not store, and holds
// them back. Each plan would else send them again.
type undoneWrites struct {
	mu        sync.Mutex
	bySubject map[patch.Ref]map[intent]lastWrite
}

// intent is what a write is for. One that is held back holds back no other to its target.
// Creations go by kind, as a plan that does not recognise its object tries another name.
type intent struct {
	target patch.Ref
	reason string
}

func intentOf(w patch.Write) intent {
	if w.Verb == patch.Create {
		return intent{target: patch.Ref{APIVersion: w.Target.APIVersion, Kind: w.Target.Kind}}
	}
	return intent{w.Target, w.Reason}
}

type lastWrite struct {
	// version is the one that the write left.
	version string
	// repeats counts how often in a row it was needed again, though nobody else had written.
	repeats int
	// undone is nil if it stuck, as far as is known. Otherwise the next waits until notBefore.
	undone    error
	hold      time.Duration
	notBefore time.Time
}

func newUndoneWrites() *undoneWrites {
	return &undoneWrites{bySubject: map[patch.Ref]map[intent]lastWrite{}}
}

// held returns for how long a write is still held back and why, or 0 and nil.
func (u *undoneWrites) held(subject patch.Ref, w patch.Write, now time.Time) (time.Duration, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if last := u.bySubject[subject][intentOf(w)]; w.Subresource == "" && now.Before(last.notBefore) {
		return last.notBefore.Sub(now), last.undone
	}
	return 0, nil
}

// check notes a write that turned the version before into stored. If it was undone, check
// returns for how long it is now held back, and why. A creation is not: its object exists.
func (u *undoneWrites) check(subject patch.Ref, w patch.Write, before string, stored metav1.Object, now time.Time) (time.Duration, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.bySubject[subject] == nil {
		u.bySubject[subject] = map[intent]lastWrite{}
	}
	last, next := u.bySubject[subject][intentOf(w)], lastWrite{version: stored.GetResourceVersion()}
	// Some webhooks change the object with every write. The status of a run or an
	// Experiment rightly moves on under one reason.
	if last.version != "" && last.version == before && next.version != before && !bytes.Contains(w.Body, []byte(`"path":"/status`)) {
		next.repeats = last.repeats + 1
	}
	switch {
	case w.Verb == patch.Create:
		if lost := lostMetadata(w.Body, stored); lost != "" {
			next.undone = fmt.Errorf("%w: the server stored %s without its %s%s", patch.ErrUndone, w.Target, lost, lookForWebhook)
		}
	// Removing the last finalizer deletes the object, and answers with the version that it had.
	case stored.GetDeletionTimestamp() != nil && len(stored.GetFinalizers()) == 0:
	// One repeat may be for a user's second edit.
	case next.version == before, next.version == last.version, next.repeats > 1:
		next.undone = fmt.Errorf("%w: the server accepted but did not store %q%s", patch.ErrUndone, w.Reason, lookForWebhook)
	}
	if next.undone != nil {
		next.hold = min(max(2*last.hold, firstHold), maxBackoff)
		if strings.HasPrefix(w.Group, traffic.GroupRetreat) {
			next.hold = min(next.hold, maxRetreatHold)
		}
		next.notBefore = now.Add(next.hold)
	}
	if u.bySubject[subject][intentOf(w)] = next; w.Verb == patch.Create {
		return 0, nil
	}
	return next.hold, next.undone
}

// lostMetadata names what a new object lacks of that by which plans find it, or returns "".
func lostMetadata(body []byte, stored metav1.Object) string {
	var sent metav1.PartialObjectMetadata
	_ = json.Unmarshal(body, &sent) // The server has read it.
	if metav1.GetControllerOfNoCopy(&sent) != nil && metav1.GetControllerOfNoCopy(stored) == nil {
		return "owner"
	}
	for _, key := range slices.Sorted(maps.Keys(sent.Labels)) {
		if stored.GetLabels()[key] != sent.Labels[key] {
			return "label " + key
		}
	}
	return ""
}

// retain forgets the writes that a subject's new plan does not repeat. One that was
// undone is remembered for longer, so that its hold goes on growing.
func (u *undoneWrites) retain(subject patch.Ref, writes []patch.Write, now time.Time) {
	u.mu.Lock()
	defer u.mu.Unlock()
	maps.DeleteFunc(u.bySubject[subject], func(i intent, last lastWrite) bool {
		return now.After(last.notBefore.Add(maxBackoff)) && !slices.ContainsFunc(writes, func(w patch.Write) bool { return intentOf(w) == i })
	})
	if len(u.bySubject[subject]) == 0 {
		delete(u.bySubject, subject)
	}
}

func (u *undoneWrites) forget(subject patch.Ref) {
	u.mu.Lock()
	defer u.mu.Unlock()
	delete(u.bySubject, subject)
}
