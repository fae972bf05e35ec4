package controller

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
		if p := planOf(patch.Changes{Writes: test.writes}); p.needsFollowUp() != test.want {
			t.Errorf("%s: got %t", name, !test.want)
		}
	}
}

func TestAFollowUpReadsOnlyWhatTheServerHasNotJustConfirmed(t *testing.T) {
	shift := writeIn(traffic.GroupTraffic, patch.JSONPatch)
	before := planOf(patch.Changes{Guards: []patch.Guard{replicaSetGuard("a", "1"), guardOf("Service", "a", "1")}, Writes: []patch.Write{shift}})
	before.object = &metav1.ObjectMeta{ResourceVersion: "7"}
	for name, test := range map[string]struct {
		guard             patch.Guard
		subjectVersion    string
		cachedReplicaSets int
		wantRead          bool
	}{
		"a guard that held":             {guardOf("Service", "a", "1"), "7", 2, false},
		"the router as written":         {patch.Guard{Object: shift.Target, ResourceVersion: "patched"}, "7", 2, false},
		"another listed ReplicaSet":     {replicaSetGuard("b", "1"), "7", 2, false},
		"a listed one that has changed": {replicaSetGuard("b", "0"), "7", 2, true},
		"too many ReplicaSets to list":  {replicaSetGuard("b", "1"), "7", 5, true},
		"an object that was not read":   {guardOf("Service", "b", ""), "7", 2, true},
		"the router before the write":   {patch.Guard{Object: shift.Target, ResourceVersion: "1"}, "7", 2, true},
		"the Rollout was promoted":      {guardOf("Service", "a", "1"), "8", 2, true},
	} {
		client := (&versions{version: "1"}).read(t.Context(), before.Changes, test.cachedReplicaSets)
		_, err := patch.Apply(t.Context(), client, before.Changes)
		check(t, err)
		next := planOf(patch.Changes{Guards: []patch.Guard{test.guard}})
		next.object = &metav1.ObjectMeta{ResourceVersion: test.subjectVersion}
		if read := slices.Contains(next.follows(before, client.serverView).Changes.Guards, test.guard); read != test.wantRead {
			t.Errorf("%s: read again is %t", name, read)
		}
	}
}

func TestAFailedReadConfirmsNothingForAFollowUp(t *testing.T) {
	guards := []patch.Guard{guardOf("Service", "a", "1"), guardOf("Service", "c", "")}
	client := (&versions{version: "1", refusal: errors.New("forbidden")}).read(t.Context(), patch.Changes{Guards: guards}, 2)
	if slices.ContainsFunc(guards, client.holds) {
		t.Errorf("the server is taken to have said %v", client.versions)
	}
}

func TestAFollowUpWaitsForTheCacheOnlyWithinItsWindow(t *testing.T) {
	const never = time.Hour
	for name, test := range map[string]struct {
		writeTakes, cacheTakes, abortAfter time.Duration
		want                               bool
		wantAfter                          time.Duration
	}{
		"a quick cache":   {0, followUpWindow / 2, never, true, followUpWindow / 2},
		"a stalled cache": {followUpWindow / 2, never, never, false, followUpWindow},
		"a slow write":    {2 * followUpWindow, 0, never, false, 2 * followUpWindow},
		"an abort":        {0, never, followUpWindow / 2, false, followUpWindow / 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			subject, shift := patch.Ref{Name: "web"}, writeIn(traffic.GroupTraffic, patch.JSONPatch)
			server := serverView{since: time.Now(), versions: map[patch.Ref]string{shift.Target: "2"}}
			var cached atomic.Pointer[metav1.ObjectMeta]
			cached.Store(&metav1.ObjectMeta{ResourceVersion: "1"})
			f := &followUps{cached: func(patch.Query) ([]metav1.Object, error) { return []metav1.Object{cached.Load()}, nil }}
			ctx, abort := context.WithCancel(t.Context())
			defer time.AfterFunc(test.abortAfter, abort).Stop()
			defer time.AfterFunc(followUpWindow/4, func() { f.changed(subject) }).Stop() // some other object
			defer time.AfterFunc(test.cacheTakes, func() {
				cached.Store(&metav1.ObjectMeta{ResourceVersion: "2"})
				f.changed(subject)
			}).Stop()

			time.Sleep(test.writeTakes)
			if got := f.await(ctx, subject, []patch.Write{shift}, server); got != test.want || time.Since(server.since) != test.wantAfter {
				t.Errorf("%s: got %t after %s, want %t after %s", name, got, time.Since(server.since), test.want, test.wantAfter)
			}
		})
	}
}
