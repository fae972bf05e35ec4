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
	// Seen, if set, is the [Record.Seen] that follows the one whose digest is Follows.
	Seen    string `json:"seen,omitempty"`
	Follows uint32 `json:"follows,omitempty"`
}

// Backing returns the mark with a copy of what has been seen since a record was stored.
func (r Retreat) Backing(stored *Record, seen string) Retreat {
	r.Seen, r.Follows = seen, digestOf(stored.Seen)
	return r
}

// IsAheadOf reports whether the mark has such a copy, and no later record has been stored.
func (r Retreat) IsAheadOf(stored *Record) bool {
	return r.Seen != "" && r.Follows == digestOf(stored.Seen)
}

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
