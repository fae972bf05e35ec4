package controller

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/trafficshift/trafficshift/patch"
)

const (
	firstBackoff = 5 * time.Millisecond
	maxBackoff   = time.Minute
	// outageBackoff is the longest backoff while the server is down, so that its return is soon noticed.
	outageBackoff = time.Second
)

// isOutage reports whether a request failed for want of a server to look at it.
func isOutage(err error) bool {
	if _, unanswered := errors.AsType[*url.Error](err); unanswered {
		return true
	}
	return slices.Contains([]int32{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}, codeOf(err))
}

// mayHaveLanded reports whether a write that failed may have been stored all the same.
func mayHaveLanded(err error) bool { return codeOf(err)/100 != 4 }

// codeOf returns the status code of the server's answer, or 0.
func codeOf(err error) int32 {
	if answer, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return answer.ErrStatus.Code
	}
	return 0
}

// nextBackoff returns the delay that follows last, after one more failure.
func nextBackoff(last time.Duration, err error) time.Duration {
	// A server that sheds load is up, and is not helped by more of it.
	if isOutage(err) && !apierrors.IsTooManyRequests(err) {
		return min(max(2*last, firstBackoff), outageBackoff)
	}
	return min(max(2*last, firstBackoff), maxBackoff)
}

// sleep returns false if ctx ends first.
func sleep(ctx context.Context, delay time.Duration) bool {
	select {
	case <-time.After(delay):
		return true
	case <-ctx.Done():
		return false
	}
}

// attempt is what one subject tries to do to one object. Without a target it
// stands for the subject's reads.
type attempt struct {
	subject, target patch.Ref
}

// backoff is the state of an attempt that has failed.
type backoff struct {
	delay time.Duration
	// notBefore is when the Retry-After of refusal ends.
	notBefore time.Time
	refusal   error
}

// backoffs are kept by target, so that neither a success elsewhere nor a plan
// that happens to leave a target alone starts its retries over.
type backoffs struct {
	mu        sync.Mutex
	bySubject map[patch.Ref]map[patch.Ref]backoff
}

func newBackoffs() *backoffs {
	return &backoffs{bySubject: map[patch.Ref]map[patch.Ref]backoff{}}
}

// failed returns how long to wait: twice as long as last time, and at least as
// long as the server asks.
func (b *backoffs) failed(a attempt, err error, now time.Time) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.bySubject[a.subject] == nil {
		b.bySubject[a.subject] = map[patch.Ref]backoff{}
	}
	seconds, _ := apierrors.SuggestsClientDelay(err)
	asked := time.Duration(seconds) * time.Second
	delay := nextBackoff(b.bySubject[a.subject][a.target].delay, err)
	b.bySubject[a.subject][a.target] = backoff{delay: delay, notBefore: now.Add(asked), refusal: err}
	return max(delay, asked)
}

// held returns what is left of a Retry-After and the refusal that came with it,
// or 0 and nil.
func (b *backoffs) held(a attempt, now time.Time) (left time.Duration, refusal error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if last := b.bySubject[a.subject][a.target]; now.Before(last.notBefore) {
		return last.notBefore.Sub(now), last.refusal
	}
	return 0, nil
}

func (b *backoffs) succeeded(a attempt) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.bySubject[a.subject], a.target)
}

func (b *backoffs) forget(subject patch.Ref) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.bySubject, subject)
}

// earlier returns the shorter of two delays, where 0 means never.
func earlier(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
