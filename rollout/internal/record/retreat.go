package record

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
)

// Retreat is the mark that a write of an abort leaves on its target, in the same
// patch. Every other change of traffic is sent after the record that tells of it.
// An abort cannot wait for that, so its mark tells the next record instead.
type Retreat struct {
	// Hash and Attempt say which [Update] was aborted.
	Hash    string `json:"hash"`
	Attempt int    `json:"attempt"`
	// ByUser says that status.abort was set, so that its absence means a retry.
	ByUser bool `json:"byUser,omitempty"`
	// From is the resourceVersion that the object had. It tells one mark from the next.
	From string `json:"from"`
	// Backup is set only on the aborted ReplicaSet, and only while the abort waits for time.
	Backup Backup `json:"backup,omitzero"`
}

// Backup has the parts of the next record that such a wait depends on.
type Backup struct {
	Seen     string `json:"seen"`
	Retreats Names  `json:"retreats,omitempty"`
	// Follows is what [Record.SeenDigest] was.
	Follows uint32 `json:"follows"`
}

// SeenDigest tells whether a record has been stored since a [Backup].
func (r *Record) SeenDigest() uint32 { return digestOf(r.Seen) }

// RetreatOn returns an owner's mark on an object, if it has one.
func RetreatOn(object metav1.Object, owner patch.Ref) (Retreat, bool) {
	if !marks.Has(object, marks.Retreats) {
		return Retreat{}, false
	}
	retreat, found := marks.Decode[map[string]Retreat](object.GetAnnotations(), marks.Retreats)[marks.Key(owner)]
	return retreat, found
}

// WithRetreat returns an object's annotations with an owner's mark set or, if it is nil, removed.
func WithRetreat(object metav1.Object, owner patch.Ref, retreat *Retreat) map[string]string {
	return marks.Set(object.GetAnnotations(), marks.Retreats, marks.Key(owner), retreat, retreat != nil)
}
