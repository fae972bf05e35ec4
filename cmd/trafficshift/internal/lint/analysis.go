package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/providers"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// checkAnalyses adds the findings in the templates that the Rollout names, and in
// the arguments that it gives them. The planner itself reports a reference to an
// argument that no template declares.
func (s *subject) checkAnalyses() {
	spec, _ := s.Item().Document.Object.Object["spec"].(map[string]any)
	given, declared := givenArguments("spec.strategy", spec["strategy"]), map[string]bool{}
	for _, ref := range s.Named {
		template := s.template(ref)
		if template == nil {
			continue
		}
		for _, arg := range template.Args {
			declared[arg.Name] = true
		}
		for i, metric := range template.Metrics {
			found := analysis.Check(metric.Raw, knownValues(template.Args, given))
			place := func(problems ...traffic.Problem) []traffic.Problem {
				for j := range problems {
					problems[j].Object, problems[j].Field = ref, fmt.Sprintf("spec.metrics[%d]%s", i, problems[j].Field)
				}
				return problems
			}
			mistakes, warnings := checkProvider(&found)
			misfits := found.Misfits(providers.ShapeOf(found.Provider, found.Settings))
			s.add(Finding{Severity: Error}, place(slices.Concat(found.Invalid, mistakes, misfits)...))
			s.add(Finding{Severity: Warning}, place(append(found.Unreachable, warnings...)...))
		}
	}
	for _, arg := range given {
		if strings.HasPrefix(arg.fieldPath, "status.alb") {
			s.add(Finding{Severity: Error}, []traffic.Problem{{
				Object: inventory.RefOf(s.Rollout),
				Field:  arg.field + ".valueFrom", Detail: fmt.Sprintf("nothing writes %s, so the analysis would never start", arg.fieldPath),
				Fix: "give the argument a value",
			}})
		}
		if !declared[arg.name] {
			s.add(Finding{Severity: Warning}, []traffic.Problem{{
				Object: inventory.RefOf(s.Rollout),
				Field:  arg.field + ".name", Detail: fmt.Sprintf("no template declares the argument %q, so it would have no effect", arg.name),
				Fix: "correct the name, or add it to the template's args",
			}})
		}
	}
}

// template returns nil for an object of another kind, or one that did not decode.
func (s *subject) template(ref patch.Ref) *v1alpha1.AnalysisTemplateSpec {
	item, _ := s.Find(ref)
	switch object := item.Object.(type) {
	case *v1alpha1.AnalysisTemplate:
		if object.SpecError == nil {
			return &object.Spec
		}
	case *v1alpha1.ClusterAnalysisTemplate:
		if object.SpecError == nil {
			return &object.Spec
		}
	}
	return nil
}

func checkProvider(found *analysis.Findings) (mistakes, warnings []traffic.Problem) {
	switch mistake, builtIn := providers.Check(found.Provider, found.Settings); {
	case mistake != nil:
		field := strings.TrimSuffix(".provider."+found.Provider+"."+mistake.Field, ".")
		return []traffic.Problem{{Field: field, Detail: mistake.Detail, Fix: mistake.Fix}}, nil
	case !builtIn && found.Provider != "":
		return nil, []traffic.Problem{{
			Field: ".provider", Detail: fmt.Sprintf("%q is not built in, so the Rollout would be InvalidSpec unless your controller adds it", found.Provider),
			Fix: "use prometheus, datadog, web or job, or leave analyses to upstream's controller with --analyses=none",
		}}
	}
	return nil, nil
}

// givenArgument is one that a Rollout passes to an analysis.
type givenArgument struct {
	field, name string
	// fieldPath is the field of the Rollout that it is taken from, if any.
	fieldPath string
	// value is nil if it is known only during an update.
	value *string
}

// givenArguments searches a strategy's JSON, in which only analyses have args.
func givenArguments(field string, node any) (given []givenArgument) {
	switch node := node.(type) {
	case []any:
		for i, item := range node {
			given = append(given, givenArguments(fmt.Sprintf("%s[%d]", field, i), item)...)
		}
	case map[string]any:
		args, _ := node["args"].([]any)
		for i, item := range args {
			written, _ := item.(map[string]any)
			arg := givenArgument{field: fmt.Sprintf("%s.args[%d]", field, i)}
			arg.name, _ = written["name"].(string)
			arg.fieldPath, _, _ = unstructured.NestedString(written, "valueFrom", "fieldRef", "fieldPath")
			if value, ok := written["value"].(string); ok {
				arg.value = &value
			}
			given = append(given, arg)
		}
		for _, key := range slices.Sorted(maps.Keys(node)) {
			if key != "plugin" && key != "plugins" {
				given = append(given, givenArguments(field+"."+key, node[key])...)
			}
		}
	}
	return given
}

// knownValues returns the arguments to which the Rollout gives one literal
// value, and the defaults of those to which it gives none.
func knownValues(declared []v1alpha1.Argument, given []givenArgument) map[string]string {
	values := map[string]string{}
	for _, arg := range declared {
		value, overridden := arg.Value, false
		for _, use := range given {
			switch {
			case use.name != arg.Name:
			case !overridden:
				value, overridden = use.value, true
			case value == nil || use.value == nil || *value != *use.value:
				value = nil
			}
		}
		if value != nil {
			values[arg.Name] = *value
		}
	}
	return values
}
