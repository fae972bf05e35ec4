package istio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// A gateway joins the routes of all the VirtualServices of a host, and moves
// only the catch-alls to the end. A narrowed copy of a catch-all keeps its
// place, so it would take requests from the routes that come after it.

// root is a route that delegates to one of our VirtualServices.
type root struct {
	object metav1.Object
	route  jsontree.Tree
}

// neighbour is a VirtualService whose routes some gateways join with ours.
type neighbour struct {
	object   metav1.Object
	gateways []string
}

// dependsOnOthers reports whether other VirtualServices can bear on the managed
// routes of one: it is a delegate, or has a catch-all at a gateway.
func dependsOnOthers(virtualService metav1.Object) bool {
	binding := mesh.BindingOf(virtualService)
	section := mesh.Routes(virtualService, mesh.HTTP)
	for i := range section.Len() {
		if binding.AtGateway() && section.HasCatchAll(i) {
			return true
		}
	}
	return len(binding.Hosts) == 0
}

// findOthers sets the roots and the neighbours, from among all VirtualServices.
func (s *service) findOthers(all []metav1.Object) {
	if binding := mesh.BindingOf(s.Object); len(binding.Hosts) > 0 {
		s.neighbours = neighboursOf(s.Object, binding, all)
		return
	}
	s.roots = rootsOf(s.Object, all)
	for _, root := range s.roots {
		for _, entry := range mesh.Matches(root.route) {
			if entry := jsontree.Object(entry); mesh.CatchesAll(entry) {
				binding := mesh.BindingOf(root.object)
				binding.Gateways = usedAt(entry, root.object, binding.Gateways)
				s.neighbours = append(s.neighbours, neighboursOf(root.object, binding, all)...)
			}
		}
	}
}

func rootsOf(delegate metav1.Object, all []metav1.Object) (roots []root) {
	var route mesh.Route
	for _, object := range all {
		section := mesh.Routes(object, mesh.HTTP)
		for i := range section.Len() {
			if section.Read(i, &route); route.Delegate != delegate.GetName() {
				continue
			}
			tree := section.Tree(i)
			if cmp.Or(jsontree.Text(jsontree.Object(tree["delegate"])["namespace"]), object.GetNamespace()) == delegate.GetNamespace() {
				roots = append(roots, root{object, tree})
			}
		}
	}
	return roots
}

func neighboursOf(self metav1.Object, binding mesh.Binding, all []metav1.Object) (neighbours []neighbour) {
	for _, object := range all {
		theirs := mesh.BindingOf(object)
		shared := slices.DeleteFunc(theirs.Gateways, func(gateway string) bool {
			return gateway == mesh.Sidecars || !slices.Contains(binding.Gateways, gateway)
		})
		if len(shared) > 0 && binding.SharesHost(theirs) && mesh.VirtualService.Ref(object) != mesh.VirtualService.Ref(self) {
			neighbours = append(neighbours, neighbour{object, shared})
		}
	}
	return neighbours
}

// usedAt returns those of some gateways at which an entry of an object is used.
func usedAt(entry jsontree.Tree, object metav1.Object, gateways []string) []string {
	own := mesh.Gateways(mesh.Texts(entry["gateways"]), object.GetNamespace())
	return slices.DeleteFunc(slices.Clone(gateways), func(gateway string) bool { return len(own) > 0 && !slices.Contains(own, gateway) })
}

// overtakes returns the obstacle if a narrowed entry could take a neighbour's
// requests. Their order is left aside: it changes whenever one is made anew.
func (s *service) overtakes(match narrowed) obstacle {
	if len(s.neighbours) == 0 || !mesh.CatchesAll(match.source) {
		return obstacle{}
	}
	ours := jsontree.With(match.source, match.tests)
	if mesh.CatchesAll(ours) {
		return obstacle{}
	}
	for _, n := range s.neighbours {
		gateways, section := usedAt(ours, s.Object, n.gateways), mesh.Routes(n.object, mesh.HTTP)
		for i := range section.Len() {
			for _, entry := range mesh.Matches(section.Tree(i)) {
				if shared := usedAt(jsontree.Object(entry), n.object, gateways); len(shared) > 0 && mayOverlap(ours, jsontree.Object(entry)) {
					return obstacle{
						fmt.Sprintf("make a narrowed catch-all, which could take the requests of spec.http[%d] of %s, as gateway %s joins the routes of their host",
							i, mesh.VirtualService.Ref(n.object), shared[0]),
						"give the steered route a path of its own, put both in one VirtualService, or remove the step",
					}
				}
			}
		}
	}
	return obstacle{}
}

// mayOverlap is false if it is known that no request passes both entries.
func mayOverlap(a, b jsontree.Tree) bool {
	if one, other := jsontree.Number(a["port"]), jsontree.Number(b["port"]); one != 0 && other != 0 && one != other {
		return false
	}
	for name, test := range jsontree.Object(a["headers"]) {
		if disjoint(testOf(test), testOf(jsontree.Object(b["headers"])[name])) {
			return false
		}
	}
	one, other := pathTestOf(a), pathTestOf(b)
	if one.ignoresCase || other.ignoresCase {
		one.StringMatch, other.StringMatch = folded(one.StringMatch), folded(other.StringMatch)
	}
	return !disjoint(one.StringMatch, other.StringMatch) && !disjoint(testOf(a["method"]), testOf(b["method"]))
}

// folded returns a test that passes the lower case of all that test does.
func folded(test traffic.StringMatch) traffic.StringMatch {
	if test.Regex != "" {
		return traffic.StringMatch{Regex: "(?i)" + test.Regex}
	}
	return traffic.StringMatch{Exact: strings.ToLower(test.Exact), Prefix: strings.ToLower(test.Prefix)}
}
