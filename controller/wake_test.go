package controller

import (
	"errors"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

func nothingFound(patch.Query) ([]metav1.Object, error) { return nil, nil }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wakeLog notes the names of the subjects that a waker has acted on.
type wakeLog struct {
	priorityqueue.PriorityQueue[patch.Ref]

	names, urgent, interrupted []string
}

func (w *wakeLog) AddWithOpts(options priorityqueue.AddOpts, subjects ...patch.Ref) {
	for _, subject := range subjects {
		w.names = append(w.names, subject.Name)
		if options.Priority != nil && *options.Priority == abortPriority {
			w.urgent = append(w.urgent, subject.Name)
		}
	}
	slices.Sort(w.names)
}

func newLoggedWaker() (*waker, *wakeLog) {
	woken := &wakeLog{}
	w := newWaker(&Options{}, func(subject patch.Ref) { woken.interrupted = append(woken.interrupted, subject.Name) })
	w.queue = woken
	return w, woken
}

func TestWhatCallsForAnAbortGoesFirst(t *testing.T) {
	runKind := rolloutKind.GroupVersion().WithKind("AnalysisRun")
	run := func(phase v1alpha1.AnalysisPhase) *v1alpha1.AnalysisRun {
		return &v1alpha1.AnalysisRun{ObjectMeta: metav1.ObjectMeta{Name: "run"}, Status: v1alpha1.AnalysisRunStatus{Phase: phase}}
	}
	ro := func(abort bool) *v1alpha1.Rollout {
		return &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Status: v1alpha1.RolloutStatus{Abort: abort}}
	}
	for name, test := range map[string]struct {
		change func(*waker)
		urgent []string
	}{
		"an abort":          {func(w *waker) { w.changed(rolloutKind, ro(false), ro(true)) }, []string{"web"}},
		"a failed analysis": {func(w *waker) { w.changed(runKind, run(v1alpha1.AnalysisRunning), run(v1alpha1.AnalysisFailed)) }, []string{"web"}},
		"an earlier abort":  {func(w *waker) { w.changed(rolloutKind, ro(true), ro(true)) }, nil},
		"a passed analysis": {func(w *waker) { w.changed(runKind, run(v1alpha1.AnalysisRunning), run(v1alpha1.AnalysisSuccessful)) }, nil},
		"a deleted Rollout": {func(w *waker) { w.changed(rolloutKind, ro(true), nil) }, nil},
	} {
		w, woken := newLoggedWaker()
		_, err := w.track(refOf(rolloutKind, ro(false)), nothingFound).Read(t.Context(), patch.Query{Ref: refOf(runKind, run(""))})
		check(t, err)
		test.change(w)
		if !slices.Equal(woken.names, []string{"web"}) || !slices.Equal(woken.urgent, test.urgent) || !slices.Equal(woken.interrupted, test.urgent) {
			t.Errorf("%s: got %+v, want web woken, and %q first", name, woken, test.urgent)
		}
	}
}

func TestAChangeWakesOnlyThoseWhoLastAskedForIt(t *testing.T) {
	w, woken := newLoggedWaker()
	reconcile := func(name string, queries ...patch.Query) {
		reader := w.track(patch.Ref{Name: name}, nothingFound)
		defer reader.done()
		for _, q := range queries {
			_, err := reader.Read(t.Context(), q)
			check(t, err)
		}
	}
	sets := func(namespace, name string) patch.Ref {
		return patch.Ref{APIVersion: "apps/v1", Kind: "ReplicaSet", Namespace: namespace, Name: name}
	}
	asked := map[string]patch.Query{
		"by name":           {Ref: sets("prod", "web-1")},
		"by namespace":      {Ref: sets("prod", "")},
		"by owner":          {Ref: sets("prod", ""), Controller: "1"},
		"another name":      {Ref: sets("prod", "web-2")},
		"another namespace": {Ref: sets("test", "")},
		"another owner":     {Ref: sets("prod", ""), Controller: "2"},
		"no longer":         {Ref: sets("prod", "web-1")},
	}
	for name, q := range asked {
		reconcile(name, q)
	}
	reconcile("no longer", asked["another name"])

	w.changed(appsv1.SchemeGroupVersion.WithKind("ReplicaSet"), nil, &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{
		Namespace: "prod", Name: "web-1", OwnerReferences: []metav1.OwnerReference{{UID: "1", Controller: new(true)}},
	}})
	if want := []string{"by name", "by namespace", "by owner"}; !slices.Equal(woken.names, want) {
		t.Errorf("woke %q, want %q", woken.names, want)
	}

	for name := range asked {
		reconcile(name)
	}
	if len(w.askers)+len(w.queries) > 0 {
		t.Errorf("subjects that are gone left %v and %v", w.askers, w.queries)
	}
}

func TestAFirstListWakesOnlyThoseWhoWaitForIt(t *testing.T) {
	w, woken := newLoggedWaker()
	notListed := func(patch.Query) ([]metav1.Object, error) { return nil, errNotListed }
	for name, kind := range map[string]schema.GroupVersionKind{"waits for Rollouts": rolloutKind, "waits for pods": podKind} {
		q := patch.Query{Ref: refOf(kind, &metav1.ObjectMeta{Name: "web"})}
		if _, err := w.track(patch.Ref{Name: name}, notListed).Read(t.Context(), q); !errors.Is(err, errNotListed) {
			t.Fatalf("got %v, want %v", err, errNotListed)
		}
	}
	if w.answerable(rolloutKind); !slices.Equal(woken.names, []string{"waits for Rollouts"}) {
		t.Errorf("woke %q", woken.names)
	}
}

func TestAListOfEveryNamespaceIsWokenFromAny(t *testing.T) {
	w, woken := newLoggedWaker()
	kind := appsv1.SchemeGroupVersion.WithKind("ReplicaSet")
	_, err := w.track(patch.Ref{Name: "web"}, nothingFound).Read(t.Context(), patch.Query{Ref: refOf(kind, &appsv1.ReplicaSet{})})
	check(t, err)
	w.changed(kind, nil, &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{Namespace: "other", Name: "theirs"}})
	if !slices.Equal(woken.names, []string{"web"}) {
		t.Errorf("woke %v", woken.names)
	}
}

func TestAReaderOfSomeNamespacesListsThoseForAll(t *testing.T) {
	r, everywhere := &Reader{namespaces: []string{"a", "b"}}, patch.Query{Ref: patch.Ref{Kind: "Ingress"}}
	if named := (patch.Query{Ref: patch.Ref{Kind: "ClusterAnalysisTemplate", Name: "x"}}); !r.spansCaches(everywhere) || r.spansCaches(named) || new(Reader).spansCaches(everywhere) {
		t.Error("only a list without a namespace, at a Reader with some, spans caches")
	}
	found, err := r.readEach(everywhere, func(q patch.Query) ([]metav1.Object, error) {
		return []metav1.Object{&metav1.ObjectMeta{Namespace: q.Namespace}}, nil
	})
	if check(t, err); len(found) != 2 || found[0].GetNamespace() != "a" || found[1].GetNamespace() != "b" {
		t.Errorf("found %v", found)
	}
}

func TestOnlyAStatusWithAnotherRecordWakesARelease(t *testing.T) {
	ro := func(conditions ...v1alpha1.Condition) *v1alpha1.Rollout {
		return &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Status: v1alpha1.RolloutStatus{Conditions: conditions}}
	}
	for condition, want := range map[string][]string{"trafficshift/Record": {"ingress", "web"}, "trafficshift/Waiting": {"web"}} {
		w, woken := newLoggedWaker()
		_, err := w.track(patch.Ref{Name: "ingress"}, nothingFound).Read(t.Context(), patch.Query{Ref: refOf(rolloutKind, ro())})
		check(t, err)
		w.changed(rolloutKind, ro(v1alpha1.Condition{Type: condition, Message: "{}"}), ro())
		if !slices.Equal(woken.names, want) {
			t.Errorf("the end of %s woke %q, want %q", condition, woken.names, want)
		}
	}
}
