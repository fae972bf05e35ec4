package record

import (
	"encoding/json"
	"hash/fnv"
	"reflect"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
)

const format = 3

// Stored is a record as a status has it: one line of JSON, and then [Accepted.Spec].
type Stored struct {
	Format int `json:"format"`
	Record
	// Status is a digest of the fields that were written with the record, and that
	// no command changes. If they differ, another controller has been at work.
	Status uint32 `json:"status"`
}

// Load returns what a status has stored. It is empty if nothing is, or if that is mangled.
func Load(status *v1alpha1.RolloutStatus) *Stored {
	stored := &Stored{}
	line, spec, _ := strings.Cut(conditions.Message(status.Conditions, conditions.Record), "\n")
	if stored.Spec = spec; line == "" || json.Unmarshal([]byte(line), stored) != nil {
		return &Stored{}
	}
	return stored
}

// IsOf reports whether the record is the one that a status was written from.
func (s *Stored) IsOf(status *v1alpha1.RolloutStatus) bool {
	return s.Format == format && s.Status == digest(status)
}

// Holds reports whether storing a record with a status would change nothing here.
func (s *Stored) Holds(r *Record, status *v1alpha1.RolloutStatus) bool {
	return s.IsOf(status) && reflect.DeepEqual(&s.Record, r)
}

// Encode returns the message that stores a record with a status.
func Encode(r *Record, status *v1alpha1.RolloutStatus) string {
	return string(edit.JSON(&Stored{Format: format, Record: *r, Status: digest(status)})) + "\n" + r.Spec
}

func digest(s *v1alpha1.RolloutStatus) uint32 {
	return digestOf(
		s.ObservedGeneration, s.StableRS, s.CurrentPodHash, s.CurrentStepHash, strconv.FormatBool(s.AbortedAt != nil),
		s.Canary.StablePingPong, s.BlueGreen.ActiveSelector, strconv.FormatBool(s.BlueGreen.ScaleUpPreviewCheckPoint),
	)
}

func digestOf(fields ...string) uint32 {
	sum := fnv.New32a()
	for _, field := range fields {
		sum.Write([]byte(field))
		sum.Write([]byte{0})
	}
	return sum.Sum32()
}

// maxMarkLength leaves room for an object's other annotations.
const maxMarkLength = 64 << 10

// Mark returns the spec, and on a second line what has left it, for a ReplicaSet to keep
// in case the status is lost. It returns "" for a guess, and for a spec that is too long.
func (a *Accepted) Mark() string {
	switch {
	case a.Guessed || len(a.Spec) > maxMarkLength:
		return ""
	case a.Former.Empty() && a.Released.Empty():
		return a.Spec
	}
	return a.Spec + "\n" + string(edit.JSON(&Accepted{Moving: a.Moving, Former: a.Former, Released: a.Released}))
}

// FromMark restores what [Accepted.Mark] has kept.
func FromMark(mark string) (a Accepted) {
	spec, left, _ := strings.Cut(mark, "\n")
	if json.Unmarshal([]byte(left), &a) != nil {
		a = Accepted{Moving: spec != ""} // until a plan has seen the traffic at rest
	}
	a.Spec, a.Restored = spec, spec != ""
	return a
}
