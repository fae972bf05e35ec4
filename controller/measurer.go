package controller

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

// measurer runs providers outside the reconciles, and holds their results until
// the cache shows them stored. Nothing in it needs to survive a crash.
type measurer struct {
	providers map[string]Provider
	secrets   func(ctx context.Context, namespace string, keys []analysis.SecretKey) (map[analysis.SecretKey]string, error)
	turns     *turns
	log       logr.Logger
	// leading ends with the leadership. It and wake are set before the first reconcile.
	leading context.Context
	wake    func(run patch.Ref)

	mu   sync.Mutex
	runs map[patch.Ref]*runWork
}

// runWork is what goes on for one run.
type runWork struct {
	uid   types.UID
	works map[workID]*work
}

type workID struct {
	analysis.ID
	discards bool
}

// work is one goroutine that measures or discards.
type work struct {
	cancel context.CancelFunc
	done   chan struct{}
	// result is nil until there is one. The measurer's lock guards it.
	result *analysis.Result
}

func (m *measurer) results(subject patch.Ref, uid types.UID) (results []analysis.Result) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if run := m.runs[subject]; run != nil && run.uid == uid {
		for _, w := range run.works {
			if w.result != nil {
				results = append(results, *w.result)
			}
		}
	}
	return results
}

// follow makes the work for a run that of its plan.
func (m *measurer) follow(subject patch.Ref, run *v1alpha1.AnalysisRun, plan *analysis.Plan) {
	m.mu.Lock()
	defer m.mu.Unlock()
	own := m.runs[subject]
	if own == nil || own.uid != run.UID {
		own.cancel()
		own = &runWork{uid: run.UID, works: map[workID]*work{}}
		m.runs[subject] = own
	}
	for _, task := range plan.Due {
		m.start(own, workID{ID: task.ID}, func(ctx context.Context, w *work) { m.measure(ctx, subject, run, task, w) })
	}
	for _, task := range plan.Obsolete {
		measuring := own.works[workID{ID: task.ID}]
		m.start(own, workID{task.ID, true}, func(ctx context.Context, _ *work) {
			// A measurement that is being stopped could still create something.
			if measuring != nil {
				<-measuring.done
			}
			m.discard(ctx, subject, run, task)
		})
	}
	for id, w := range own.works {
		isIn := func(tasks []analysis.Task) bool {
			return slices.ContainsFunc(tasks, func(task analysis.Task) bool { return task.ID == id.ID })
		}
		switch {
		case id.discards:
			if !isIn(plan.Obsolete) && w.ended() {
				delete(own.works, id)
			}
		// A plan that ends the run has nothing due, but needs the results again if its write fails.
		case !isIn(plan.Due) && (len(plan.Changes.Writes) == 0 || !plan.Phase.Finished()):
			w.cancel()
			delete(own.works, id)
		}
	}
}

func (m *measurer) forget(subject patch.Ref) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.runs[subject].cancel()
	delete(m.runs, subject)
}

func (r *runWork) cancel() {
	if r != nil {
		for _, w := range r.works {
			w.cancel()
		}
	}
}

func (w *work) ended() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}

// start does nothing if the work has been started before.
func (m *measurer) start(run *runWork, id workID, do func(context.Context, *work)) {
	if run.works[id] != nil {
		return
	}
	ctx, cancel := context.WithCancel(m.leading)
	w := &work{cancel: cancel, done: make(chan struct{})}
	run.works[id] = w
	go func() {
		defer close(w.done)
		defer cancel()
		do(ctx, w)
	}()
}

func (m *measurer) measure(ctx context.Context, subject patch.Ref, run *v1alpha1.AnalysisRun, task analysis.Task, w *work) {
	turn := m.turns.begin(ctx)
	defer turn.end()
	if _, asks := m.providers[task.Provider].(interface{ takesTurns() }); asks {
		turn.toAsk(run.Namespace)
	}
	secrets, err := m.secrets(ctx, run.Namespace, task.Secrets)
	report := func(reading analysis.Reading) {
		// The error of a measurement that was cut off says nothing of the metric.
		if ctx.Err() != nil {
			return
		}
		if reading.Phase == "" {
			turn.toDecode()
		}
		result := task.Judge(reading, secrets, time.Now())
		m.mu.Lock()
		w.result = &result
		m.mu.Unlock()
		m.wake(subject)
	}
	request := Measurement{ID: task.ID, Run: run, turn: turn, Note: func(metadata map[string]string) {
		report(analysis.Reading{Phase: v1alpha1.AnalysisRunning, Metadata: metadata})
	}}
	request.hide = func(values ...string) {
		for i, value := range values {
			secrets[analysis.SecretKey{Key: strconv.Itoa(i)}] = value
		}
	}
	if err == nil {
		request.Config, err = task.Config(secrets)
	}
	var reading analysis.Reading
	if err == nil {
		reading, err = m.ask(ctx, task.Provider, request)
	}
	if err != nil {
		reading.Phase, reading.Message = v1alpha1.AnalysisError, err.Error()
	}
	report(reading)
}

// ask keeps one tenant's settings from ending the process, as a reconcile does.
func (m *measurer) ask(ctx context.Context, name string, request Measurement) (reading analysis.Reading, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the provider %q panicked: %v", name, cause)
		}
	}()
	provider := m.providers[name]
	if provider == nil {
		return reading, fmt.Errorf("there is no provider %q", name)
	}
	if reading, err = provider.Measure(ctx, request); err == nil && reading.Phase != "" && !reading.Phase.Finished() {
		err = fmt.Errorf("the provider %q returned the phase %q, which is not final", name, reading.Phase)
	}
	return reading, err
}

func (m *measurer) discard(ctx context.Context, subject patch.Ref, run *v1alpha1.AnalysisRun, task analysis.Task) {
	provider := m.providers[task.Provider]
	if provider == nil {
		return
	}
	retries := wait.Backoff{Duration: time.Second, Factor: 2, Steps: 10, Cap: maxBackoff}
	// It fails only once ctx has ended.
	_ = retries.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		err := provider.Discard(ctx, run, task.ID)
		if err != nil && ctx.Err() == nil {
			m.log.Error(err, "cannot discard a measurement", "object", subject.String(), "metric", task.Metric)
		}
		return err == nil, nil
	})
}
