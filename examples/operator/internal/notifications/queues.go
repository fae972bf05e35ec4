package notifications

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// maxQueued is how many jobs may wait under one key.
	maxQueued = 1000
	// shutdownGrace is how long the operator's end waits for the jobs of some queues.
	shutdownGrace = 5 * time.Second
)

var errFull = errors.New("too many are waiting")

// queues run the jobs of each key in order, and those of different keys at once.
// The zero value is empty.
type queues[K comparable] struct {
	mu sync.Mutex
	// waiting has an entry for each key that has a goroutine.
	waiting map[K][]func()
}

// add returns false if the key's queue is full.
func (q *queues[K]) add(key K, job func()) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	jobs, running := q.waiting[key]
	if len(jobs) == maxQueued {
		return false
	}
	if q.waiting == nil {
		q.waiting = map[K][]func(){}
	}
	if q.waiting[key] = append(jobs, job); !running {
		go func() {
			for job := q.next(key); job != nil; job = q.next(key) {
				job()
			}
		}()
	}
	return true
}

func (q *queues[K]) next(key K) func() {
	q.mu.Lock()
	defer q.mu.Unlock()
	jobs := q.waiting[key]
	if len(jobs) == 0 {
		delete(q.waiting, key)
		return nil
	}
	q.waiting[key] = jobs[1:]
	return jobs[0]
}

// drain waits until no job is left, but no longer than shutdownGrace.
func (q *queues[K]) drain() {
	_ = wait.PollUntilContextTimeout(context.Background(), shutdownGrace/100, shutdownGrace, true, func(context.Context) (bool, error) {
		q.mu.Lock()
		defer q.mu.Unlock()
		return len(q.waiting) == 0, nil
	})
}
