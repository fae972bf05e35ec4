package runs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Arguments is what a run's arguments are taken from.
type Arguments struct {
	// rollout has its workload's template.
	rollout        v1alpha1.Rollout
	stable, latest string
}

// SpecArguments is for checking a spec: it has no hashes.
func SpecArguments(facts *snapshot.Snapshot) *Arguments {
	s := &Arguments{rollout: *facts.Rollout}
	spec := &s.rollout.Spec
	spec.Template, spec.Selector, spec.Replicas = *facts.Template, facts.Selector, &facts.Replicas
	return s
}

// UpdateArguments is for the update to a revision, whose status is status.
func UpdateArguments(facts *snapshot.Snapshot, status *v1alpha1.RolloutStatus, stableHash string, revision int64) *Arguments {
	s := SpecArguments(facts)
	s.rollout.Status, s.latest, s.stable = *status, status.CurrentPodHash, stableHash
	s.rollout.Annotations = edit.With(facts.Rollout.Annotations, v1alpha1.RevisionAnnotation, strconv.FormatInt(revision, 10))
	if s.stable == "" && facts.Workload.HasPods() {
		s.stable = facts.Workload.Hash
	}
	return s
}

// Lacking says which of some arguments has no value yet, or returns "". A run
// with an empty argument would measure nothing, or everything.
func (s *Arguments) Lacking(args []v1alpha1.AnalysisArg) string {
	resolved, _ := s.resolve(args) // validation has found no problem
	for i, arg := range resolved {
		switch from := args[i].ValueFrom; {
		case from == nil || *arg.Value != "":
		case from.FieldRef != nil:
			return fmt.Sprintf("its argument %q is taken from %s, which has no value", arg.Name, from.FieldRef.FieldPath)
		default:
			return fmt.Sprintf("its argument %q is the stable revision's hash, and no one hash names those pods", arg.Name)
		}
	}
	return ""
}

// resolve turns a Rollout's arguments into literals. A problem has no
// object, and its field starts at the analysis.
func (s *Arguments) resolve(args []v1alpha1.AnalysisArg) (resolved []v1alpha1.Argument, problem *traffic.Problem) {
	for i, arg := range args {
		value, from := arg.Value, arg.ValueFrom
		fail := func(detail, fix string) *traffic.Problem {
			return &traffic.Problem{Field: fmt.Sprintf(".args[%d].valueFrom", i), Detail: detail, Fix: fix}
		}
		switch {
		case from == nil:
		case from.FieldRef != nil:
			var found bool
			// The status has most of its fields only once an update runs.
			if value, found = s.fieldValue(from.FieldRef.FieldPath); !found && !strings.HasPrefix(from.FieldRef.FieldPath, "status.") {
				return nil, fail(fmt.Sprintf("the Rollout has no text, number or boolean at %q", from.FieldRef.FieldPath),
					"use a path such as metadata.labels['app'] or spec.template.spec.containers[0].image")
			}
		case from.PodTemplateHashValue == nil:
			return nil, fail("is empty", "give podTemplateHashValue or fieldRef")
		case *from.PodTemplateHashValue == "Stable":
			value = s.stable
		case *from.PodTemplateHashValue == "Latest":
			value = s.latest
		default:
			return nil, fail(fmt.Sprintf("podTemplateHashValue is %q", *from.PodTemplateHashValue), "use Stable or Latest")
		}
		resolved = append(resolved, v1alpha1.Argument{Name: arg.Name, Value: &value})
	}
	return resolved, nil
}

// pathElement matches a name, an index, or a quoted key, which may have dots.
var pathElement = regexp.MustCompile(`\['([^']*)'\]|[^.\[\]]+`)

// fieldValue returns the scalar at a path into the Rollout. As in the downward
// API, a quoted key that is not there gives the empty string.
func (s *Arguments) fieldValue(path string) (value string, found bool) {
	var node any
	decoder := json.NewDecoder(bytes.NewReader(edit.JSON(&s.rollout)))
	if decoder.UseNumber(); decoder.Decode(&node) != nil {
		return "", false
	}
	for _, element := range pathElement.FindAllStringSubmatch(path, -1) {
		list, _ := node.([]any)
		object, _ := node.(map[string]any)
		if i, err := strconv.Atoi(element[0]); err == nil && i >= 0 && i < len(list) {
			node = list[i]
		} else {
			node = object[cmp.Or(element[1], element[0])]
		}
	}
	switch node.(type) {
	case string, json.Number, bool:
		return fmt.Sprint(node), true
	}
	// Files need have no namespace or UID.
	return "", node == nil && (strings.HasSuffix(path, "']") || path == "metadata.namespace" || path == "metadata.uid")
}
