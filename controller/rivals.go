package controller

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/patch"
)

// warnEvery spaces the warnings about one Rollout. Two controllers may write many times a second.
const warnEvery = time.Minute

// report is the part of a status that only a controller writes: no command changes it.
type report [6]string

var reportedFields = []string{"phase", "message", "observedGeneration", "currentPodHash", "stableRS", "currentStepHash"}

func reportOf(s *v1alpha1.RolloutStatus) report {
	return report{string(s.Phase), s.Message, s.ObservedGeneration, s.CurrentPodHash, s.StableRS, s.CurrentStepHash}
}

// after returns the report that a JSON patch of the status leaves.
func (r report) after(body []byte) report {
	var operations []struct {
		Path  string
		Value json.RawMessage
	}
	_ = json.Unmarshal(body, &operations) // The server has read it.
	for _, op := range operations {
		if op.Path == "/status" {
			var whole v1alpha1.RolloutStatus
			_ = json.Unmarshal(op.Value, &whole)
			r = reportOf(&whole)
		} else if i := slices.Index(reportedFields, strings.TrimPrefix(op.Path, "/status/")); i >= 0 {
			r[i] = ""
			_ = json.Unmarshal(op.Value, &r[i]) // A removal has no value.
		}
	}
	return r
}

// rivals notices another controller at work on a Rollout, by a status that we did not
// write. Managed fields cannot tell, as by default we write under upstream's name.
type rivals struct {
	fieldManager string

	mu       sync.Mutex
	rollouts map[patch.Ref]expectation
}

// expectation is the report that every version of a Rollout after seen should have.
type expectation struct {
	seen     *v1alpha1.Rollout
	report   report
	warnedAt time.Time
	// due is a warning that has not been recorded yet.
	due []patch.Event
}

// observe notes whether another has written a Rollout's status since it was last observed.
func (r *rivals) observe(subject patch.Ref, ro *v1alpha1.Rollout, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := r.rollouts[subject]
	// Upstream runs no other kind.
	if ro.Paths != nil || e.seen != nil && e.seen.ResourceVersion == ro.ResourceVersion {
		return
	}
	found := reportOf(&ro.Status)
	// A status that was wiped is lost, and no controller's work.
	if e.seen != nil && e.seen.UID == ro.UID && found != e.report && found != (report{}) && now.Sub(e.warnedAt) >= warnEvery {
		e.warnedAt, e.due = now, []patch.Event{edit.Warning(patch.ReasonAnotherController, fmt.Sprintf(
			"%s also writes the status of this Rollout, and two controllers undo each other's work; stop that one, or give one of them an instance id", r.name(ro)))}
	}
	e.seen, e.report = ro, found
	r.rollouts[subject] = e
}

// warnings returns what has been noted of a subject, once.
func (r *rivals) warnings(subject patch.Ref) (due []patch.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e := r.rollouts[subject]; e.due != nil {
		due, e.due = e.due, nil
		r.rollouts[subject] = e
	}
	return due
}

func (r *rivals) name(ro *v1alpha1.Rollout) string {
	var others []string
	for _, writer := range ro.ManagedFields {
		if writer.Manager != r.fieldManager {
			others = append(others, strconv.Quote(writer.Manager))
		}
	}
	switch {
	case len(others) > 0:
		return "the field manager " + strings.Join(others, " or ")
	case r.fieldManager == defaultFieldManager:
		return "another " + strconv.Quote(r.fieldManager) + ", such as Argo Rollouts' controller,"
	}
	return "another " + strconv.Quote(r.fieldManager)
}

// wrote takes in our own write of a status, which was conditional on the version last observed.
func (r *rivals) wrote(subject patch.Ref, w patch.Write, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e, observed := r.rollouts[subject]
	switch {
	case !observed, w.Target != subject, w.Subresource != "status":
		return
	case err == nil:
		e.report = e.report.after(w.Body)
	case mayHaveLanded(err):
		e.seen = nil
	}
	r.rollouts[subject] = e
}

func (r *rivals) forget(subject patch.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.rollouts, subject)
}
