package controller

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/trafficshift/trafficshift/patch"
)

// sender is the patch.Client for one plan. It logs the writes, and keeps the
// backoffs of their targets.
type sender struct {
	patch.Client
	subject  patch.Ref
	backoffs *backoffs
	// retryAfter is the shortest backoff of the targets that were refused, or 0.
	retryAfter time.Duration
}

// Write implements patch.Client.
func (s *sender) Write(ctx context.Context, w patch.Write) error {
	a := attempt{s.subject, w.Target}
	// Any change brings a new plan, which must not cut a Retry-After short.
	if left, refusal := s.backoffs.held(a, time.Now()); refusal != nil {
		s.retryAfter = earlier(s.retryAfter, left)
		return refusal
	}
	err := s.Client.Write(ctx, w)
	switch {
	case onlyTests(w):
	case err == nil:
		s.backoffs.succeeded(a)
		log.FromContext(ctx).Info("wrote", "verb", w.Verb, "target", w.Target.String(), "reason", w.Reason)
	case ctx.Err() == nil && !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err):
		s.retryAfter = earlier(s.retryAfter, s.backoffs.failed(a, err, time.Now()))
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
