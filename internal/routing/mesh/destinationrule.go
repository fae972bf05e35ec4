package mesh

import (
	"maps"

	networking "istio.io/api/networking/v1alpha3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
)

// Rule is a DestinationRule's spec.
type Rule struct {
	tree    jsontree.Tree
	message *networking.DestinationRule
}

// RuleOf returns the spec of a DestinationRule.
func RuleOf(destinationRule metav1.Object) (rule Rule) {
	switch spec := spec(destinationRule).(type) {
	case jsontree.Tree:
		rule.tree = spec
	case *networking.DestinationRule:
		rule.message = spec
	}
	return rule
}

// Host returns the host that the rule applies to.
func (r Rule) Host() string {
	if r.message != nil {
		return r.message.GetHost()
	}
	return jsontree.Text(r.tree["host"])
}

// Len returns the number of subsets.
func (r Rule) Len() int { return len(r.message.GetSubsets()) + len(jsontree.List(r.tree["subsets"])) }

// Name returns the name of a subset.
func (r Rule) Name(i int) string {
	if r.message != nil {
		return r.message.GetSubsets()[i].GetName()
	}
	return jsontree.Text(jsontree.Object(jsontree.List(r.tree["subsets"])[i])["name"])
}

// Find returns the index of a subset, or -1.
func (r Rule) Find(name string) int {
	for i := range r.Len() {
		if r.Name(i) == name {
			return i
		}
	}
	return -1
}

// Labels returns a copy of the labels of a subset. It is short enough to be
// inlined, so that the copy needs no allocation.
func (r Rule) Labels(i int) map[string]string {
	labels := map[string]string{}
	r.copyLabels(labels, i)
	return labels
}

func (r Rule) copyLabels(labels map[string]string, i int) {
	if r.message != nil {
		maps.Copy(labels, r.message.GetSubsets()[i].GetLabels())
		return
	}
	for key, value := range jsontree.Object(jsontree.Object(jsontree.List(r.tree["subsets"])[i])["labels"]) {
		labels[key] = jsontree.Text(value)
	}
}

// SameClients reports whether two rules have the same workloadSelector, or none.
func (r Rule) SameClients(other Rule) bool {
	labels := func(rule Rule) jsontree.Tree {
		return jsontree.Object(jsontree.Object(rule.Tree()["workloadSelector"])["matchLabels"])
	}
	return maps.EqualFunc(labels(r), labels(other), func(a, b any) bool { return jsontree.Text(a) == jsontree.Text(b) })
}

// Tree returns the spec as JSON, which must not be modified.
func (r Rule) Tree() jsontree.Tree {
	if r.message != nil {
		return treeOf(r.message)
	}
	return r.tree
}

// HostService returns the Service of a namespace that a DestinationRule is for.
// It returns "" for any other host, of which nothing is known.
func HostService(rule metav1.Object, namespace string) string {
	host := RuleOf(rule).Host()
	if service := Service(host); service != "*" && Names(host, service, namespace) {
		return service
	}
	return ""
}
