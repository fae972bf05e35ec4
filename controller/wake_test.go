package controller

import (
	"context"
	"slices"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"

	"github.com/trafficshift/trafficshift/patch"
)

type nothingFound struct{}

func (nothingFound) Read(context.Context, patch.Query) ([]metav1.Object, error) { return nil, nil }

type wokenNames struct {
	workqueue.TypedDelayingInterface[patch.Ref]

	names []string
}

func (w *wokenNames) AddAfter(ref patch.Ref, _ time.Duration) { w.names = append(w.names, ref.Name) }

func TestAChangeWakesOnlyThoseWhoLastAskedForIt(t *testing.T) {
	w, woken := newWaker(), &wokenNames{}
	w.queue = woken
	reconcile := func(name string, queries ...patch.Query) {
		reader := w.track(patch.Ref{Name: name}, nothingFound{})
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

	w.changed(appsv1.SchemeGroupVersion.WithKind("ReplicaSet"), &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{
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
