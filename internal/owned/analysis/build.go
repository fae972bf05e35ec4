// Package analysis builds AnalysisRuns from templates. The public package
// analysis decides when they are measured.
package analysis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Request says what to build a run from.
type Request struct {
	Namespace string
	Templates []v1alpha1.AnalysisTemplateRef
	Args      []v1alpha1.Argument
	DryRun    []v1alpha1.DryRun
	Retention []v1alpha1.MeasurementRetention
	// MustEnd refuses metrics that are measured for ever.
	MustEnd bool
	// Measurer, if set, refuses the metrics that it cannot measure.
	Measurer *Measurer
}

type template struct {
	ref  patch.Ref
	spec *v1alpha1.AnalysisTemplateSpec // nil if there is no such template
	bad  *v1alpha1.FieldError
}

// load returns some templates and those that they name, each once.
func load(objects *store.Store, namespace string, refs []v1alpha1.AnalysisTemplateRef) (templates []template) {
	seen := map[patch.Ref]bool{}
	var visit func([]v1alpha1.AnalysisTemplateRef)
	visit = func(refs []v1alpha1.AnalysisTemplateRef) {
		for _, ref := range refs {
			kind := kinds.AnalysisTemplate
			if ptr.Deref(ref.ClusterScope, false) {
				kind = kinds.ClusterAnalysisTemplate
			}
			t := template{ref: kind.Named(namespace, ref.TemplateName)}
			if seen[t.ref] {
				continue
			}
			switch object := objects.Object(kind, namespace, ref.TemplateName).(type) {
			case *v1alpha1.AnalysisTemplate:
				t.spec, t.bad = &object.Spec, object.SpecError
			case *v1alpha1.ClusterAnalysisTemplate:
				t.spec, t.bad = &object.Spec, object.SpecError
			}
			templates = append(templates, t)
			seen[t.ref] = true
			if t.spec != nil {
				visit(t.spec.Templates)
			}
		}
	}
	visit(refs)
	return templates
}

// Needs returns the queries for some templates, as far as they are known.
func Needs(objects *store.Store, namespace string, refs []v1alpha1.AnalysisTemplateRef) (queries []patch.Query) {
	for _, t := range load(objects, namespace, refs) {
		if t.ref.Name != "" {
			queries = append(queries, patch.Query{Ref: t.ref})
		}
	}
	return queries
}

// Build merges the templates. A problem has no object, and its field starts at
// the analysis.
func Build(objects *store.Store, request Request) (v1alpha1.AnalysisRunSpec, *traffic.Problem) {
	spec := v1alpha1.AnalysisRunSpec{DryRun: slices.Clone(request.DryRun), MeasurementRetention: slices.Clone(request.Retention)}
	templates := load(objects, request.Namespace, request.Templates)
	slices.SortStableFunc(templates, func(a, b template) int { return cmp.Compare(a.ref.Kind, b.ref.Kind) }) // namespaced first
	for _, t := range templates {
		if t.spec == nil {
			return spec, &traffic.Problem{Detail: t.ref.String() + " does not exist", Fix: "create it, or correct templateName and clusterScope"}
		}
		if t.bad != nil {
			return spec, &traffic.Problem{Detail: t.ref.String() + ": " + t.bad.String(), Fix: "correct that field of the template"}
		}
		spec.Metrics = append(spec.Metrics, t.spec.Metrics...)
		spec.DryRun = append(spec.DryRun, t.spec.DryRun...)
		spec.MeasurementRetention = append(spec.MeasurementRetention, t.spec.MeasurementRetention...)
		if problem := mergeArgs(&spec, t, request.Args); problem != nil {
			return spec, problem
		}
	}
	for i, arg := range spec.Args {
		if j := indexOf(request.Args, arg.Name); j >= 0 && isSet(request.Args[j]) {
			spec.Args[i] = request.Args[j]
		} else if !isSet(arg) {
			return spec, &traffic.Problem{Field: ".args", Detail: fmt.Sprintf("the templates' argument %q has no value", arg.Name), Fix: "give it one here or in the template"}
		}
	}
	return spec, cmp.Or(checkMetrics(&spec, request.MustEnd), checkRules(&spec), request.Measurer.refuse(&spec))
}

func indexOf(args []v1alpha1.Argument, name string) int {
	return slices.IndexFunc(args, func(arg v1alpha1.Argument) bool { return arg.Name == name })
}

func isSet(arg v1alpha1.Argument) bool { return arg.Value != nil || arg.ValueFrom != nil }

// mergeArgs adds a template's arguments. Defaults may differ if neither is used.
func mergeArgs(spec *v1alpha1.AnalysisRunSpec, t template, overrides []v1alpha1.Argument) *traffic.Problem {
	for _, arg := range t.spec.Args {
		switch i := indexOf(spec.Args, arg.Name); {
		case i < 0:
			spec.Args = append(spec.Args, arg)
		case !isSet(spec.Args[i]):
			spec.Args[i] = arg
		case slices.ContainsFunc(overrides, func(given v1alpha1.Argument) bool { return given.Name == arg.Name && isSet(given) }):
		case arg.Value != nil && spec.Args[i].Value != nil && *arg.Value != *spec.Args[i].Value:
			return &traffic.Problem{
				Detail: fmt.Sprintf("%s gives the argument %q the value %q, and another template %q", t.ref, arg.Name, *arg.Value, *spec.Args[i].Value),
				Fix:    "keep one of the values, or give the argument one here",
			}
		}
	}
	return nil
}

func checkMetrics(spec *v1alpha1.AnalysisRunSpec, mustEnd bool) *traffic.Problem {
	if len(spec.Metrics) == 0 {
		return &traffic.Problem{Detail: "has no metric", Fix: "name a template that has one"}
	}
	names := map[string]bool{}
	for _, raw := range spec.Metrics {
		var metric struct {
			Name, Interval string
			Count          json.RawMessage
		}
		if err := json.Unmarshal(raw.Raw, &metric); err != nil || metric.Name == "" || names[metric.Name] {
			return &traffic.Problem{Detail: fmt.Sprintf("the metric %q is repeated, unnamed or malformed", metric.Name), Fix: "give each metric a name of its own, and its interval as text"}
		}
		names[metric.Name] = true
		if mustEnd && metric.Interval != "" && slices.Contains([]string{"", "0", `"0"`, "null"}, string(metric.Count)) {
			return &traffic.Problem{Detail: fmt.Sprintf("the metric %q has an interval and no count, so it would never end", metric.Name), Fix: "give it a count"}
		}
		if stray := placeholder.Stray(raw.Raw); stray != "" {
			return &traffic.Problem{Detail: fmt.Sprintf("the metric %q has %q, which is no argument", metric.Name, stray), Fix: "write {{args.NAME}}"}
		}
		for _, name := range placeholder.Names(raw.Raw) {
			if indexOf(spec.Args, name) < 0 {
				return &traffic.Problem{Detail: fmt.Sprintf("the metric %q uses the argument %q, which no template declares", metric.Name, name), Fix: "add it to the template's args"}
			}
		}
	}
	return nil
}

func checkRules(spec *v1alpha1.AnalysisRunSpec) *traffic.Problem {
	repeated := func(field, name string) *traffic.Problem {
		return &traffic.Problem{Field: field, Detail: fmt.Sprintf("the metric %q is named twice, here or in the templates", name), Fix: "keep one entry"}
	}
	for i, rule := range spec.DryRun {
		if slices.Contains(spec.DryRun[:i], rule) {
			return repeated(".dryRun", rule.MetricName)
		}
	}
	for i, rule := range spec.MeasurementRetention {
		if slices.ContainsFunc(spec.MeasurementRetention[:i], func(other v1alpha1.MeasurementRetention) bool { return other.MetricName == rule.MetricName }) {
			return repeated(".measurementRetention", rule.MetricName)
		}
	}
	return nil
}
