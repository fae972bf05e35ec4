package controller

import (
	"errors"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func TestWhichWritesAreUndone(t *testing.T) {
	const spec, status = `[{"op":"add","path":"/spec/replicas"}]`, `[{"op":"add","path":"/status/phase"}]`
	for name, test := range map[string]struct {
		body, group string
		// versions has a digit for the version before each write, and one for that after it.
		versions []string
		want     time.Duration
	}{
		"one that changes nothing":         {spec, "", []string{"11"}, time.Second},
		"and goes on so":                   {spec, "", []string{"11", "11", "11", "11"}, 8 * time.Second},
		"an abort's":                       {spec, traffic.GroupRetreat, []string{"11", "11", "11", "11"}, maxRetreatHold},
		"one that is needed again at once": {spec, "", []string{"12", "23", "34"}, time.Second},
		"two edits in a row":               {spec, "", []string{"12", "23"}, 0},
		"repairs of another's reverts":     {spec, "", []string{"12", "34", "56"}, 0},
		"a status that moves on":           {status, "", []string{"12", "23", "34"}, 0},
		"one that sticks in the end":       {spec, "", []string{"11", "11", "12"}, 0},
	} {
		u, now := newUndoneWrites(), time.Now()
		w := patch.Write{Verb: patch.JSONPatch, Body: []byte(test.body), Group: test.group, Reason: "grow"}
		for _, v := range test.versions {
			_, _ = u.check(patch.Ref{}, w, v[:1], &metav1.ObjectMeta{ResourceVersion: v[1:]}, now)
		}
		if got, err := u.held(patch.Ref{}, w, now); got != test.want || errors.Is(err, patch.ErrUndone) != (test.want > 0) {
			t.Errorf("%s: held for %s by %v, want %s", name, got, err, test.want)
		}
		w.Reason = "shrink"
		if _, err := u.held(patch.Ref{}, w, now); err != nil {
			t.Errorf("%s: another write to the object is held too", name)
		}
	}
}
