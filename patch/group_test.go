package patch_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/patch"
)

func in(group, name string) patch.Write {
	w := write(patch.JSONPatch, name, "1")
	w.Group = group
	return w
}

func TestGroupsFailIndependently(t *testing.T) {
	changed, bad := patch.Ref{Name: "changed"}, patch.Ref{Name: "bad"}
	guards := []patch.Guard{{Object: changed, ResourceVersion: "0"}}
	writes := []patch.Write{in("a", "a1"), in("a", "a2"), in("b", "b")}
	for name, c := range map[string]struct {
		changes patch.Changes
		written string
		want    error
	}{
		"a refusal stops its own group": {patch.Changes{
			Writes: []patch.Write{in("a", "bad"), in("a", "a2"), in("b", "b")}, Groups: []patch.Group{{Name: "a"}, {Name: "b"}},
		}, "b", errDenied},
		"and those that come after it": {patch.Changes{
			Writes: []patch.Write{in("a", "bad"), in("b", "b"), in("c", "c")},
			Groups: []patch.Group{{Name: "a"}, {Name: "b", After: []string{"a"}}, {Name: "c", After: []string{"b"}}},
		}, "", errDenied},
		"a guard stops those that pick it": {patch.Changes{
			Guards: guards, Writes: writes, Groups: []patch.Group{{Name: "a", Guards: []patch.Ref{changed}}, {Name: "b"}},
		}, "b", patch.ErrStale},
		"a guard that none picks stops all": {patch.Changes{
			Guards: guards, Writes: writes, Groups: []patch.Group{{Name: "a"}, {Name: "b"}},
		}, "", patch.ErrStale},
		"a test stands in for a version": {patch.Changes{
			Guards: guards, Writes: writes,
			Groups: []patch.Group{{Name: "a", Guards: []patch.Ref{changed}, Tests: []patch.Write{{Target: changed}}}, {Name: "b", Guards: []patch.Ref{changed}}},
		}, "changed a1 a2", patch.ErrStale},
		"unless it fails": {patch.Changes{
			Guards: []patch.Guard{{Object: bad, ResourceVersion: "0"}}, Writes: writes,
			Groups: []patch.Group{{Name: "a", Guards: []patch.Ref{bad}, Tests: []patch.Write{{Target: bad}}}, {Name: "b"}},
		}, "b", patch.ErrStale},
		"a refusal outranks staleness, so that the caller backs off": {patch.Changes{
			Guards: guards, Writes: []patch.Write{in("a", "a"), in("b", "bad")}, Groups: []patch.Group{{Name: "a", Guards: []patch.Ref{changed}}, {Name: "b"}},
		}, "", errDenied},
	} {
		s := &server{writeErr: errDenied}
		_, err := patch.Apply(t.Context(), s, c.changes)
		if got := strings.Join(s.written, " "); got != c.written || !errors.Is(err, c.want) || errors.Is(err, patch.ErrStale) && !errors.Is(c.want, patch.ErrStale) {
			t.Errorf("%s: wrote %q with the error %v, want %q and %v", name, got, err, c.written, c.want)
		}
	}
}

var errDenied = apierrors.NewForbidden(schema.GroupResource{Resource: "services"}, "bad", errors.New(`the "night" policy says no`))

// reports notes the bodies of status writes.
type reports struct {
	server
	bodies []string
}

func (r *reports) Write(ctx context.Context, w patch.Write) error {
	if w.Subresource == "status" {
		r.bodies = append(r.bodies, string(w.Body))
	}
	return r.server.Write(ctx, w)
}

func TestARefusalIsReportedOnceInTheServersWords(t *testing.T) {
	const message = `patch Service bad was refused (403): services \"bad\" is forbidden: the \"night\" policy says no`
	const report = `[{"op":"add","path":"/status/conditions/-","value":{"lastTransitionTime":null,"lastUpdateTime":null,"message":"` +
		message + `","reason":"Refused","status":"True","type":"Refused"}}]`
	for reported, want := range map[string][]string{
		"": {report},
		"patch Service other was refused (403): no":     {report},
		"patch Service bad was refused (403): in short": nil,
	} {
		r := &reports{server: server{writeErr: errDenied}}
		_, err := patch.Apply(t.Context(), r, patch.Changes{
			Writes:   []patch.Write{write(patch.JSONPatch, "bad", "1")},
			Refusals: &patch.Refusals{Object: patch.Ref{Kind: "Rollout", Name: "web"}, Condition: "Refused", Reported: reported},
		})
		if diff := cmp.Diff(want, r.bodies); diff != "" || !errors.Is(err, errDenied) {
			t.Errorf("after %q: the error is %v: %s", reported, err, diff)
		}
	}
}
