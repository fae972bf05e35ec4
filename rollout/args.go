package rollout

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/edit"
	"github.com/trafficshift/trafficshift/traffic"
)

// hashes are the values of podTemplateHashValue. They are empty while a spec
// is only being checked.
type hashes struct {
	stable, latest string
}

func (p *position) hashes() hashes {
	h := hashes{latest: p.hash}
	if p.stable != nil {
		h.stable = p.stable.hash
	} else if p.adopting() {
		h.stable = p.workload.hash
	}
	return h
}

// resolveArgs turns a Rollout's arguments into literals. A problem has no
// object, and its field starts at the analysis.
func (o *observed) resolveArgs(args []v1alpha1.AnalysisArg, h hashes) (resolved []v1alpha1.Argument, problem *traffic.Problem) {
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
			if value, found = o.fieldValue(from.FieldRef.FieldPath, h); !found && !strings.HasPrefix(from.FieldRef.FieldPath, "status.") {
				return nil, fail(fmt.Sprintf("the Rollout has no text, number or boolean at %q", from.FieldRef.FieldPath),
					"use a path such as metadata.labels['app'] or spec.template.spec.containers[0].image")
			}
		case from.PodTemplateHashValue == nil:
			return nil, fail("is empty", "give podTemplateHashValue or fieldRef")
		case *from.PodTemplateHashValue == "Stable":
			value = h.stable
		case *from.PodTemplateHashValue == "Latest":
			value = h.latest
		default:
			return nil, fail(fmt.Sprintf("podTemplateHashValue is %q", *from.PodTemplateHashValue), "use Stable or Latest")
		}
		resolved = append(resolved, v1alpha1.Argument{Name: arg.Name, Value: &value})
	}
	return resolved, nil
}

// fieldValue returns the scalar at a path into the Rollout.
func (o *observed) fieldValue(path string, h hashes) (value string, found bool) {
	// As in the downward API, a key that is not there gives the empty string.
	for prefix, values := range map[string]map[string]string{"metadata.labels['": o.Labels, "metadata.annotations['": o.Annotations} {
		if key, ok := strings.CutPrefix(path, prefix); ok {
			key, closed := strings.CutSuffix(key, "']")
			return values[key], closed
		}
	}
	switch path {
	case "metadata.namespace":
		return o.Namespace, true
	case "metadata.uid":
		return string(o.UID), true
	}
	view := *o.Rollout
	view.Spec.Template, view.Spec.Selector, view.Spec.Replicas, view.Status.CurrentPodHash = *o.template, o.selector, &o.replicas, h.latest
	var node any
	decoder := json.NewDecoder(bytes.NewReader(edit.JSON(&view)))
	if decoder.UseNumber(); decoder.Decode(&node) != nil {
		return "", false
	}
	for _, name := range strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		list, _ := node.([]any)
		object, _ := node.(map[string]any)
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(list) {
			node = list[i]
		} else {
			node = object[name]
		}
	}
	switch node.(type) {
	case string, json.Number, bool:
		return fmt.Sprint(node), true
	}
	return "", false
}
