package controller

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/trafficshift/trafficshift/patch"
)

// storingClient is a patch.Client that also says what the server has stored.
type storingClient interface {
	patch.Client
	// store returns the metadata that a patch or a creation left, and else nil.
	store(ctx context.Context, w patch.Write) (metav1.Object, error)
}

// sender is the patch.Client for one plan. It logs the writes, and keeps the
// backoffs of their targets.
type sender struct {
	storingClient
	subject  patch.Ref
	backoffs *backoffs
	undone   *undoneWrites
	rivals   *rivals
	// cachedVersion returns the resourceVersion of a target, or "".
	cachedVersion func(patch.Ref) string

	// retryAfter is the shortest backoff of the targets that were refused, or 0.
	retryAfter time.Duration
	// failed are the writes that were sent in vain, and held counts those that were not sent.
	failed []failedWrite
	held   int
	// unread says that a guard could not be read.
	unread bool
	// events are those that no plan has, as they name a router.
	events []patch.Event
}

type failedWrite struct {
	patch.Write
	err error
}

// ResourceVersion implements patch.Client.
func (s *sender) ResourceVersion(ctx context.Context, object patch.Ref) (string, error) {
	version, err := s.storingClient.ResourceVersion(ctx, object)
	s.unread = s.unread || err != nil && !apierrors.IsNotFound(err)
	return version, err
}

// Write implements patch.Client.
func (s *sender) Write(ctx context.Context, w patch.Write) error {
	a := attempt{s.subject, w.Target}
	// Any change brings a new plan, which must not cut a Retry-After or a hold short.
	left, refusal := s.backoffs.held(a, time.Now())
	if refusal == nil {
		left, refusal = s.undone.held(s.subject, w, time.Now())
	}
	if refusal != nil {
		s.retryAfter, s.held = earlier(s.retryAfter, left), s.held+1
		return refusal
	}
	if onlyTests(w) {
		return s.storingClient.Write(ctx, w)
	}
	before := s.cachedVersion(w.Target)
	stored, err := s.store(ctx, w)
	s.rivals.wrote(s.subject, w, err)
	switch {
	case err == nil:
		s.backoffs.succeeded(a)
		log.FromContext(ctx).Info("wrote", "verb", w.Verb, "target", w.Target.String(), "reason", w.Reason)
		if stored != nil {
			left, err = s.undone.check(s.subject, w, before, stored, time.Now())
		}
		if stored != nil && err == nil {
			s.events = append(s.events, routerEvents(w, stored)...)
		}
	case ctx.Err() == nil && !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err):
		left = s.backoffs.failed(a, err, time.Now())
	}
	if left > 0 {
		s.retryAfter, s.failed = earlier(s.retryAfter, left), append(s.failed, failedWrite{w, err})
	}
	return err
}

// onlyTests reports whether w is a question to the server, which changes nothing.
// No such question belongs to a group, so most writes need no decoding.
func onlyTests(w patch.Write) bool {
	type operation struct {
		Op string `json:"op"`
	}
	var operations []operation
	return w.Group == "" && w.Verb == patch.JSONPatch && w.Subresource == "" && json.Unmarshal(w.Body, &operations) == nil &&
		!slices.ContainsFunc(operations, func(o operation) bool { return o.Op != "test" })
}
