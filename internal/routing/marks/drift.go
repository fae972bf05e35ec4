package marks

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
)

// DefaultFieldManager is the name under which a controller writes. It is upstream's.
const DefaultFieldManager = "rollouts-controller"

// Drift returns the event for repairing a field, which names the manager that
// wrote it last. There is none if that was self, or if nobody is recorded.
func Drift(kind kinds.Kind, object metav1.Object, field, self string) []patch.Event {
	// Upstream's name is the default because users' GitOps settings have it.
	self = cmp.Or(self, DefaultFieldManager)
	writers := slices.DeleteFunc(slices.Clone(object.GetManagedFields()), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Subresource != "" || entry.FieldsV1 == nil
	})
	owners := slices.DeleteFunc(slices.Clone(writers), func(entry metav1.ManagedFieldsEntry) bool { return !Owns(entry, field) })
	isSelf := func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == self }
	if slices.ContainsFunc(owners, isSelf) {
		return nil
	}
	if len(owners) == 0 { // the field was removed
		owners = slices.DeleteFunc(writers, isSelf)
	}
	if len(owners) == 0 {
		return nil
	}
	last := slices.MaxFunc(owners, func(a, b metav1.ManagedFieldsEntry) int {
		return cmp.Or(a.Time, &metav1.Time{}).Compare(cmp.Or(b.Time, &metav1.Time{}).Time)
	})
	return []patch.Event{edit.Warning(patch.ReasonDriftRepaired, fmt.Sprintf(
		"%s: %q reverted %s, which is now repaired; to stop that in Argo CD, name only what the Rollout writes in ignoreDifferences.jqPathExpressions "+
			"and set the sync option ApplyOutOfSyncOnly=true; trafficshift's docs/gitops.md has the expressions, and Flux's settings",
		kind.Ref(object), last.Manager, field))}
}

// Owns reports whether a manager has a field of some name, at any depth.
func Owns(entry metav1.ManagedFieldsEntry, field string) bool {
	if entry.FieldsV1 == nil {
		return false
	}
	fields, err := entry.FieldsV1.MarshalJSON()
	return err == nil && bytes.Contains(fields, []byte(`"f:`+field+`"`))
}
