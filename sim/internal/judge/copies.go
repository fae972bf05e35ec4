package judge

import (
	"slices"
	"strconv"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// The controller copies its accepted spec to a ReplicaSet, so that it outlives the status. The
// judge does not read a copy. It notes which strategy was accepted when that was written.

const copyAnnotation = "trafficshift/accepted"

type copied struct {
	text     string
	accepted *dataplane.Strategy
	valid    *object.Object
}

func (s *subject) noteCopies(c event) {
	if c.planOf != s.latest.Key || s.accepted == nil {
		return
	}
	for _, rs := range c.after.In(object.ReplicaSet, s.latest.Namespace) {
		if text, was := rs.Meta.Annotations[copyAnnotation], c.before.Get(rs.Key); text != "" && (was == nil || was.Meta.Annotations[copyAnnotation] != text) {
			s.copies = append(slices.DeleteFunc(slices.Clone(s.copies), func(other copied) bool { return other.text == text }), copied{text, s.accepted, s.valid})
		}
	}
}

// restore goes back to the strategy that the newest ReplicaSet has a copy of, and reports whether it has one.
func (s *subject) restore(w object.World) bool {
	newest, text := -1, ""
	for _, rs := range w.In(object.ReplicaSet, s.latest.Namespace) {
		number, _ := strconv.Atoi(rs.Meta.Annotations[v1alpha1.RevisionAnnotation]) // a mangled one counts as none
		if number > newest && !rs.Terminating() && rs.Name == s.latest.Name+"-"+rs.Meta.Labels[v1alpha1.HashLabel] {
			newest, text = number, rs.Meta.Annotations[copyAnnotation]
		}
	}
	i := slices.IndexFunc(s.copies, func(c copied) bool { return c.text == text })
	if i >= 0 {
		s.accepted, s.valid = s.copies[i].accepted, s.copies[i].valid
	}
	return i >= 0
}
