package record

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/traffic"
)

func TestWhatAMarkKeeps(t *testing.T) {
	const spec = `{"strategy":{"canary":{}}}`
	left := Steered{Services: []Service{{Name: "web-canary", Role: traffic.Canary}}}
	for name, c := range map[string]struct{ accepted, want Accepted }{
		"the spec":              {Accepted{Spec: spec}, Accepted{Spec: spec, Restored: true, Moving: true}},
		"what has left it":      {Accepted{Spec: spec, Former: left}, Accepted{Spec: spec, Restored: true, Former: left}},
		"what is still steered": {Accepted{Spec: spec, Moving: true, Former: left}, Accepted{Spec: spec, Restored: true, Moving: true, Former: left}},
		"what has been let go":  {Accepted{Spec: spec, Released: left}, Accepted{Spec: spec, Restored: true, Released: left}},
		"no guess":              {Accepted{Spec: spec, Guessed: true}, Accepted{}},
		"no spec that is long":  {Accepted{Spec: strings.Repeat(" ", maxMarkLength) + spec}, Accepted{}},
	} {
		if diff := cmp.Diff(c.want, FromMark(c.accepted.Mark())); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if diff := cmp.Diff(Accepted{Spec: spec, Restored: true, Moving: true}, FromMark(spec+"\n"+`{"former":{"services":[{"name":"a"}],"routers":1}}`)); diff != "" {
		t.Errorf("a mangled second line: %s", diff)
	}
}
