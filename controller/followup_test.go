package controller

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func writeIn(group string, verb patch.Verb) patch.Write {
	return patch.Write{Group: group, Verb: verb, Target: guardOf("VirtualService", "web", "").Object}
}

func replicaSetGuard(name, version string) patch.Guard {
	return patch.Guard{Object: refOf(replicaSetKind, &metav1.ObjectMeta{Namespace: "prod", Name: name}), ResourceVersion: version}
}

func TestOnlyAMoveOfTrafficIsFollowedUp(t *testing.T) {
	shift := writeIn(traffic.GroupTraffic, patch.JSONPatch)
	for name, test := range map[string]struct {
		writes []patch.Write
		want   bool
	}{
		"two routers":      {[]patch.Write{shift, shift}, true},
		"no write":         {nil, false},
		"pods too":         {[]patch.Write{shift, writeIn("scale", patch.JSONPatch)}, false},
		"a retreat":        {[]patch.Write{writeIn(traffic.GroupRetreat, patch.JSONPatch)}, false},
		"a router deleted": {[]patch.Write{writeIn(traffic.GroupTraffic, patch.Delete)}, false},
	} {
		if p := planOf(patch.Changes{Writes: test.writes}); p.onlyMovesTraffic() != test.want {
			t.Errorf("%s: got %t", name, !test.want)
		}
	}
}

func TestAFollowUpReadsOnlyWhatTheServerHasNotJustConfirmed(t *testing.T) {
	shift := writeIn(traffic.GroupTraffic, patch.JSONPatch)
	owner, service, router := guardOf("Rollout", "web", "1"), guardOf("Service", "a", "1"), guardOf("VirtualService", "web", "1")
	first := planOf(patch.Changes{Guards: []patch.Guard{owner, service, router, replicaSetGuard("a", "1")}, Writes: []patch.Write{shift}})
	first.object = &metav1.ObjectMeta{ResourceVersion: owner.ResourceVersion}
	for name, test := range map[string]struct {
		guard       patch.Guard
		replicaSets int
		change      func(next *plan)
		wantRead    bool
	}{
		"a guard that held":             {guard: service},
		"the router as written":         {guard: guardOf("VirtualService", "web", "patched")},
		"another listed ReplicaSet":     {guard: replicaSetGuard("b", "1")},
		"a listed one that has changed": {guard: replicaSetGuard("b", "0"), wantRead: true},
		"too many ReplicaSets to list":  {guard: replicaSetGuard("b", "1"), replicaSets: objectsPerRead + 1, wantRead: true},
		"an object that was not read":   {guard: guardOf("Service", "b", ""), wantRead: true},
		"the router before the write":   {guard: router, wantRead: true},
		"the Rollout itself":            {guard: owner, wantRead: true},
		"a newer Rollout":               {guard: service, change: func(next *plan) { next.object = &metav1.ObjectMeta{ResourceVersion: "2"} }, wantRead: true},
		"a deleted Rollout":             {guard: service, change: func(next *plan) { next.object = nil }, wantRead: true},
		"an abort":                      {guard: service, change: func(next *plan) { next.Changes.Groups = []patch.Group{{Name: traffic.GroupRetreat}} }, wantRead: true},
	} {
		client := (&versions{version: "1"}).read(t.Context(), first.Changes, test.replicaSets)
		_, err := patch.Apply(t.Context(), client, first.Changes)
		check(t, err)
		next := planOf(patch.Changes{Guards: []patch.Guard{test.guard}})
		if next.object = first.object; test.change != nil {
			test.change(&next)
		}
		next = next.withoutConfirmedGuards(owner.Object, &outcome{plan: first, server: client.serverView})
		if read := slices.Contains(next.Changes.Guards, test.guard); read != test.wantRead {
			t.Errorf("%s: read again is %t", name, read)
		}
	}
}

func TestAFailedReadConfirmsNothingForAFollowUp(t *testing.T) {
	guards := []patch.Guard{guardOf("Service", "a", "1"), guardOf("Service", "c", ""), guardOf("ConfigMap", "a", "1"), guardOf("Secret", "c", "")}
	client := (&versions{version: "1", refusal: errors.New("forbidden")}).read(t.Context(), patch.Changes{Guards: guards}, 2)
	if slices.ContainsFunc(guards, client.holds) {
		t.Errorf("the server is taken to have said %v", client.versions)
	}
}

func TestAFollowUpWaitsForTheCacheOnlyWithinItsWindow(t *testing.T) {
	const soon, never = followUpWindow / 2, time.Hour
	for name, test := range map[string]struct {
		writesTake, cacheTakes, abortAfter time.Duration
		want                               bool
		wantAfter                          time.Duration
	}{
		"a quick cache":             {0, soon, never, true, soon},
		"a cache before the answer": {soon, 0, never, true, soon},
		"a stalled cache":           {soon, never, never, false, followUpWindow},
		"a slow write":              {2 * followUpWindow, 0, never, false, 2 * followUpWindow},
		"an abort ends the wait":    {0, never, soon, true, soon},
	} {
		synctest.Test(t, func(t *testing.T) {
			f, subject, readAt := newFollowUps(), patch.Ref{Name: "web"}, time.Now()
			change := func(kind, name string) {
				object := &metav1.ObjectMeta{Namespace: "prod", Name: name}
				f.changed(schema.GroupVersionKind{Version: "v1beta1", Kind: kind}, object, object)
			}
			cached := f.expect(subject, []patch.Write{{Target: guardOf("HTTPRoute", "a", "").Object}, {Target: guardOf("HTTPRoute", "b", "").Object}})
			change("HTTPRoute", "a")
			change("Service", "b")
			defer time.AfterFunc(test.cacheTakes, func() { change("HTTPRoute", "b") }).Stop()
			defer time.AfterFunc(test.abortAfter, func() { f.end(subject) }).Stop()

			time.Sleep(test.writesTake)
			if got := cached.inTime(t.Context(), readAt); got != test.want || time.Since(readAt) != test.wantAfter {
				t.Errorf("%s: got %t after %s, want %t after %s", name, got, time.Since(readAt), test.want, test.wantAfter)
			}
			if f.end(subject); len(f.waiting) > 0 {
				t.Errorf("%s: the subject is still waiting", name)
			}
		})
	}
}
