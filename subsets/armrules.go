package subsets

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
)

// Istio merges the DestinationRules of a host, oldest first and then by name,
// so an arm's Service gets a copy of each. The n-th copy in that order has the
// n-th spec, whatever it is called: a copy that is made anew keeps the order too.

// modelRules returns the rules that an arm is to have copies of.
func (arm *ArmCopy) modelRules() []metav1.Object {
	if arm.Bare {
		return nil
	}
	return arm.LikeDestinationRules
}

// inheritsPolicy is the reason for a write that copies a traffic policy to the arm.
func (arm *ArmCopy) inheritsPolicy() string {
	return arm.ID.String() + " inherits the traffic policy of " + arm.Like.String()
}

// writeArmRules makes the missing copies first, so that no setting is ever in none.
func (s *set) writeArmRules(arm *ArmCopy) (writes []patch.Write) {
	reason := arm.inheritsPolicy()
	models, copies, taken := arm.modelRules(), arm.DestinationRules, slices.Clip(arm.TakenRuleNames)
	for _, model := range models[min(len(copies), len(models)):] {
		rule := &unstructured.Unstructured{Object: jsontree.Tree{"apiVersion": mesh.DestinationRule.APIVersion(), "kind": mesh.DestinationRule.Name(), "spec": s.armSpec(arm, model)}}
		rule.SetNamespace(s.config.Owner.Namespace)
		rule.SetName(freeName(arm.ID.Service, taken))
		rule.SetOwnerReferences([]metav1.OwnerReference{arm.Controller})
		writes, taken = append(writes, edit.Create(mesh.DestinationRule, rule, reason)), append(taken, rule.GetName())
	}
	for i, rule := range copies {
		if i >= len(models) {
			writes = append(writes, edit.Delete(mesh.DestinationRule, rule, arm.ID.String()+" no longer inherits this rule from "+arm.Like.String()))
		} else if spec := s.armSpec(arm, models[i]); !edit.SameJSON(mesh.RuleOf(rule).Tree(), spec) {
			var p edit.Patch
			p.Set("/spec", spec)
			writes = append(writes, p.Write(mesh.DestinationRule, rule, reason))
		}
	}
	return writes
}

// freeName returns the first of SERVICE, SERVICE.002 and so on that is not taken.
// They sort in that order, and no other Service has a dot in its name.
func freeName(service string, taken []string) string {
	name := service
	for i := 2; slices.Contains(taken, name); i++ {
		name = fmt.Sprintf("%s.%03d", service, i)
	}
	return name
}

// armSpec returns a model's spec, for the arm's Service and the arm's pods.
func (s *set) armSpec(arm *ArmCopy, model metav1.Object) jsontree.Tree {
	rule := mesh.RuleOf(model)
	spec := jsontree.Tree{}
	maps.Copy(spec, rule.Tree())
	spec["host"] = mesh.Rename(rule.Host(), arm.ID.Service)
	subsets := slices.Clone(jsontree.List(spec["subsets"]))
	for i := range subsets {
		// The Service has the hash, and a role's labels may be ones that the arm lacks.
		labels := s.armSelector(arm, rule.Labels(i), "")
		delete(labels, s.config.HashLabel)
		if maps.Equal(labels, rule.Labels(i)) {
			continue
		}
		subset := maps.Clone(jsontree.Object(subsets[i]))
		if subset["labels"] = labels; len(labels) == 0 {
			delete(subset, "labels")
		}
		subsets[i], spec["subsets"] = subset, subsets
	}
	return spec
}
