// Package load sends requests at a steady rate, and counts what became of them.
// It knows no proxy and no protocol.
package load

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// Rate is how many requests a stream sends each second.
	Rate = 250
	// Timeout is how long a request may take before it has failed.
	Timeout = 5 * time.Second
)

// Sender sends one request, once, and returns the version that answered.
type Sender func(ctx context.Context) (version string, err error)

// Sample is one request.
type Sample struct {
	Sent, Ended time.Time
	Version     string
	Err         error
	User        User
}

// Stream is one kind of request, sent again and again.
type Stream struct {
	send    Sender
	stop    context.CancelFunc
	running sync.WaitGroup
	users   []User

	mutex   sync.Mutex
	samples Samples
}

// Start sends [Rate] requests a second until [Stream.Stop]. No request waits for
// an earlier one, so a stalled route does not thin out the evidence. If there are
// users, they take turns.
func Start(ctx context.Context, send Sender, users ...User) *Stream {
	sending, stop := context.WithCancel(ctx)
	s := &Stream{send: send, stop: stop, users: users}
	s.running.Go(func() {
		for turn, next := 0, time.Now(); sending.Err() == nil; turn, next = turn+1, next.Add(time.Second/Rate) {
			time.Sleep(time.Until(next))
			s.running.Go(func() { s.sendOne(ctx, turn) })
		}
	})
	return s
}

func (s *Stream) sendOne(ctx context.Context, turn int) Sample {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	sample := Sample{Sent: time.Now()}
	if len(s.users) > 0 {
		sample.User = s.users[turn%len(s.users)]
		ctx = context.WithValue(ctx, userKey{}, sample.User)
	}
	sample.Version, sample.Err = s.send(ctx)
	sample.Ended = time.Now()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.samples = append(s.samples, sample)
	return sample
}

// Burst sends n more requests as fast as they are answered, and returns them.
// It sends fewer if they would take longer than limit.
func (s *Stream) Burst(ctx context.Context, n int, limit time.Duration) Samples {
	const workers = 8
	end, parts := time.Now().Add(limit), make([]Samples, workers)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < n && time.Now().Before(end); i += workers {
				parts[worker] = append(parts[worker], s.sendOne(ctx, i))
			}
		})
	}
	group.Wait()
	return slices.Concat(parts...)
}

// Since returns the requests that were sent since t and have ended, in the order
// of their sending.
func (s *Stream) Since(t time.Time) Samples {
	var samples Samples
	s.mutex.Lock()
	for _, sample := range s.samples {
		if !sample.Sent.Before(t) {
			samples = append(samples, sample)
		}
	}
	s.mutex.Unlock()
	slices.SortFunc(samples, func(a, b Sample) int { return a.Sent.Compare(b.Sent) })
	return samples
}

// Stop waits for the requests in flight, and returns all that were sent.
func (s *Stream) Stop() Samples {
	s.stop()
	s.running.Wait()
	return s.Since(time.Time{})
}
