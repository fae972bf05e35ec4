package controller

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/client-go/tools/record"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/leaderelection"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlrecorder "sigs.k8s.io/controller-runtime/pkg/recorder"
)

// defaultRenewDeadline is controller-runtime's.
const defaultRenewDeadline = 10 * time.Second

var errLeaseLapsed = errors.New("not writing, as the Lease may have lapsed")

// Lease knows until when a manager is certainly the leader. A manager alone
// does not: after a pause of its process it goes on for seconds, while another
// leads. A nil Lease permits every write.
type Lease struct {
	// until is nil while the Lease is not held.
	until atomic.Pointer[time.Time]
}

// NewLease returns the Lease of a manager that is yet to be made with options.
// It sets their LeaderElectionResourceLockInterface to a lock that reports each
// renewal. If they elect no leader, it returns nil.
func NewLease(config *rest.Config, options *manager.Options) (*Lease, error) {
	if !options.LeaderElection {
		return nil, nil
	}
	lock := options.LeaderElectionResourceLockInterface
	if lock == nil {
		if options.LeaderElectionConfig != nil {
			config = options.LeaderElectionConfig
		}
		var err error
		lock, err = leaderelection.NewResourceLock(rest.CopyConfig(config), noEvents{}, leaderelection.Options{
			LeaderElection:             true,
			LeaderElectionResourceLock: options.LeaderElectionResourceLock,
			LeaderElectionID:           options.LeaderElectionID,
			LeaderElectionNamespace:    options.LeaderElectionNamespace,
			LeaderLabels:               options.LeaderElectionLabels,
			RenewDeadline:              ptr.Deref(options.RenewDeadline, defaultRenewDeadline),
		})
		if err != nil {
			return nil, err
		}
	}
	lease := &Lease{}
	options.LeaderElectionResourceLockInterface = reportingLock{lock, lease}
	return lease, nil
}

// noEvents stands in for the recorders of the manager, which does not exist yet.
type noEvents struct{ ctrlrecorder.Provider }

func (noEvents) GetEventRecorderFor(string) record.EventRecorder { return nil }

// held asks both clocks: the monotonic one stops while a machine is suspended,
// and the wall clock can be set back.
func (l *Lease) held() bool {
	until, now := l.until.Load(), time.Now()
	return until != nil && now.Before(*until) && now.Round(0).Before(until.Round(0))
}

// fence returns a client that only reads while the Lease is not held.
func (l *Lease) fence(client *http.Client) *http.Client {
	if l == nil {
		return client
	}
	fenced := *client
	fenced.Transport = fencedTransport{transportOf(client), l}
	return &fenced
}

// fencedTransport is the last place at which a write can be held back.
type fencedTransport struct {
	next  http.RoundTripper
	lease *Lease
}

func (t fencedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet || t.lease.held() {
		return t.next.RoundTrip(request)
	}
	if request.Body != nil {
		request.Body.Close()
	}
	return nil, errLeaseLapsed
}

// reportingLock tells a Lease of each record that it has stored.
type reportingLock struct {
	resourcelock.Interface
	lease *Lease
}

func (l reportingLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.store(ctx, record, l.Interface.Create)
}

func (l reportingLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.store(ctx, record, l.Interface.Update)
}

// store counts from before the request, as no rival can have seen the record
// earlier. The last third of the term is left for writes that are under way.
func (l reportingLock) store(ctx context.Context, record resourcelock.LeaderElectionRecord,
	send func(context.Context, resourcelock.LeaderElectionRecord) error,
) error {
	if record.HolderIdentity != l.Identity() {
		l.lease.until.Store(nil)
		return send(ctx, record)
	}
	until := time.Now().Add(time.Duration(record.LeaseDurationSeconds) * time.Second * 2 / 3)
	if err := send(ctx, record); err != nil {
		return err
	}
	l.lease.until.Store(&until)
	return nil
}
