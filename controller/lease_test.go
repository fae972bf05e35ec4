package controller

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// slowLock takes four seconds to answer.
type slowLock struct {
	resourcelock.Interface
	answer error
}

func (*slowLock) Identity() string { return "us" }

func (l *slowLock) Update(context.Context, resourcelock.LeaderElectionRecord) error {
	time.Sleep(4 * time.Second)
	return l.answer
}

type acceptAll struct{}

func (acceptAll) RoundTrip(*http.Request) (*http.Response, error) {
	return httptest.NewRecorder().Result(), nil
}

func TestWritesNeedARecentRenewal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lock := &slowLock{}
		options := manager.Options{LeaderElection: true, LeaderElectionResourceLockInterface: lock}
		lease, err := NewLease(nil, &options)
		check(t, err)
		client := lease.fence(&http.Client{Transport: acceptAll{}})
		renew := func(holder string, answer error) {
			lock.answer = answer
			record := resourcelock.LeaderElectionRecord{HolderIdentity: holder, LeaseDurationSeconds: 15}
			if err := options.LeaderElectionResourceLockInterface.Update(t.Context(), record); !errors.Is(err, answer) {
				t.Errorf("got %v, want %v", err, answer)
			}
		}
		expect := func(when, method string, want error) {
			request, err := http.NewRequestWithContext(t.Context(), method, "http://127.0.0.1", nil)
			check(t, err)
			response, err := client.Do(request)
			if err == nil {
				response.Body.Close()
			}
			if !errors.Is(err, want) {
				t.Errorf("%s %s: got %v, want %v", method, when, err, want)
			}
		}

		expect("before the election", http.MethodGet, nil)
		expect("before the election", http.MethodPatch, errLeaseLapsed)
		renew("us", nil)
		renew("us", errors.New("timeout"))
		expect("8 s after the last good renewal began", http.MethodPatch, nil)
		time.Sleep(2 * time.Second)
		expect("10 s after it began", http.MethodPatch, errLeaseLapsed)
		renew("us", nil)
		expect("after the next", http.MethodPost, nil)
		renew("", nil)
		expect("after the release", http.MethodPost, errLeaseLapsed)
	})
}
