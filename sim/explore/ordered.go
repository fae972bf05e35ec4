package explore

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// inOrder works on every processor, and hands over the results in the order of
// their inputs, until take fails. It leaves no goroutine behind.
func inOrder[In, Out any](ctx context.Context, inputs iter.Seq[In], work func(context.Context, In) Out, take func(Out) error) error {
	type job struct {
		input  In
		result chan Out
	}
	workers := runtime.GOMAXPROCS(0)
	// Enough to keep the others busy while one job takes long.
	ahead := 16 * workers
	jobs := make(chan job, ahead)
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer func() {
		cancel()
		close(jobs)
		running.Wait()
	}()
	for range workers {
		running.Go(func() {
			for j := range jobs {
				j.result <- work(ctx, j.input)
			}
		})
	}
	var pending []chan Out
	takeUntil := func(left int) error {
		for ; len(pending) > left; pending = pending[1:] {
			if err := take(<-pending[0]); err != nil {
				return err
			}
		}
		return nil
	}
	for input := range inputs {
		j := job{input, make(chan Out, 1)}
		jobs <- j
		pending = append(pending, j.result)
		if err := takeUntil(ahead - 1); err != nil {
			return err
		}
	}
	return takeUntil(0)
}
