package istio

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// These are what Istio accepts and then misreads. They are no problems of
// [Read], so that an update in hand can still give its traffic back.

// CheckUpdate implements [router.Routes].
func (r *VirtualServices) CheckUpdate(update router.Update, objects router.Objects) []traffic.Problem {
	problems := r.checkRule(objects)
	for i := range r.services {
		if s := &r.services[i]; s.incomplete != "" {
			problems = append(problems, *r.problem(s, "", r.incompleteHost(s.incomplete), "write "+r.fullHost(s.incomplete)))
		}
		for _, protocol := range [...]mesh.Protocol{mesh.HTTP, mesh.TCP} {
			if problem := r.checkReached(i, protocol); problem != nil {
				problems = append(problems, *problem)
			}
		}
	}
	for i := 0; i < len(r.services) && problems == nil; i++ {
		if problem := r.checkShadows(i, update.Starts); problem != nil {
			problems = append(problems, *problem)
		}
	}
	buckets := sticky.Most(r.config.StickyBy, update)
	if problems == nil && buckets != nil {
		problems = r.checkCopies(nil, buckets, sticky.Field)
	}
	if problems != nil {
		return problems
	}
	return update.CheckOpenings(func(routes []traffic.ManagedRoute, field string) []traffic.Problem {
		return r.checkCopies(routes, buckets, field)
	})
}

func (r *VirtualServices) incompleteHost(host string) string {
	return fmt.Sprintf("has the host %q, which Istio takes literally and so is no Service", host)
}

func (r *VirtualServices) fullHost(host string) string {
	return mesh.Service(host) + "." + r.config.Owner.Namespace + ".svc.cluster.local"
}

// checkRule refuses subsets that are of no Service, or that some clients would
// find in another DestinationRule, where nothing pins them.
func (r *VirtualServices) checkRule(objects router.Objects) (problems []traffic.Problem) {
	own := r.config.DestinationRule
	if own == nil {
		return nil
	}
	ref, namespace := mesh.DestinationRule.Ref(own), r.config.Owner.Namespace
	if mesh.Incomplete(r.host, namespace) {
		return []traffic.Problem{{Object: ref, Field: "spec.host", Detail: r.incompleteHost(r.host), Fix: "write " + r.fullHost(r.host) + ", here and in the routes"}}
	}
	check := func(namespace string) {
		older := true
		for _, other := range objects.List(mesh.DestinationRule.Named(namespace, "")) {
			if other.GetNamespace() == ref.Namespace && other.GetName() == ref.Name {
				older = false
			} else if subset := r.hiddenBy(mesh.Converted(other), older); subset != "" {
				problems = append(problems, traffic.Problem{
					Object: ref, Field: "spec.subsets",
					Detail: fmt.Sprintf("%s has a subset %q for the same host, which some clients would use in place of this one", mesh.DestinationRule.Ref(other), subset),
					Fix:    "rename or remove the subset in one of the two",
				})
			}
		}
	}
	check(namespace)
	for i := range r.services {
		at := r.services[i].Object.GetNamespace()
		if at != namespace && !slices.ContainsFunc(r.services[:i], func(s service) bool { return s.Object.GetNamespace() == at }) {
			check(at)
		}
	}
	return problems
}

// hiddenBy returns a lane's subset that another rule defines first: it is older,
// is in the client's namespace, or picks its clients by another selector.
func (r *VirtualServices) hiddenBy(other metav1.Object, older bool) string {
	if other == nil {
		return ""
	}
	rule, namespace := mesh.RuleOf(other), r.config.Owner.Namespace
	host := rule.Host()
	if strings.HasPrefix(host, "*") && host != r.host || mesh.Incomplete(host, namespace) ||
		r.isElsewhere(other) && !strings.Contains(host, ".") || !mesh.Covers(r.host, host, namespace) {
		return ""
	}
	for _, subset := range [...]string{r.config.Stable.Subset, r.config.Canary.Subset} {
		if rule.Find(subset) >= 0 && (older || !rule.SameClients(mesh.RuleOf(r.config.DestinationRule))) {
			return subset
		}
	}
	return ""
}

// checkReached refuses a steered route that comes after catch-alls wherever it
// is used. Its weights would move no request, and the steps would pass untested.
func (r *VirtualServices) checkReached(service int, protocol mesh.Protocol) *traffic.Problem {
	s, section := &r.services[service], mesh.Routes(r.services[service].Object, protocol)
	var catchAlls []jsontree.Tree
	next, last := 0, 0
	for j, at := range r.sites {
		if at.service != service || at.protocol != protocol || !isPicked(r.routing.Routes[j]) {
			continue
		}
		for ; next < at.index; next++ {
			if _, managed := slices.BinarySearch(s.managed, next); section.HasCatchAll(next) && (!managed || protocol != mesh.HTTP) {
				catchAlls, last = append(catchAlls, section.Tree(next)), next
			}
		}
		if catchAlls != nil && !slices.ContainsFunc(mesh.Matches(section.Tree(at.index)), func(entry any) bool { return !s.shadowed(jsontree.Object(entry), catchAlls) }) {
			return r.problem(s, "", fmt.Sprintf("has the steered spec.%s[%d] after the catch-all spec.%s[%d], so no request reaches it", protocol, at.index, protocol, last),
				"move the steered route before that one, or give that one a match")
		}
	}
	return nil
}

// shadowed reports whether one of some routes catches all wherever an entry is used.
func (s *service) shadowed(entry jsontree.Tree, routes []jsontree.Tree) bool {
	gateways := usedAt(entry, s.Object, mesh.BindingOf(s.Object).Gateways)
	hides := func(value any) bool {
		earlier := jsontree.Object(value)
		for key, label := range jsontree.Object(earlier["sourceLabels"]) {
			if jsontree.Text(jsontree.Object(entry["sourceLabels"])[key]) != jsontree.Text(label) {
				return false
			}
		}
		port, source := jsontree.Number(earlier["port"]), jsontree.Text(earlier["sourceNamespace"])
		// A delegate has no gateways of its own, and is used at its roots'.
		everywhere := earlier["gateways"] == nil || len(gateways) > 0 && len(usedAt(earlier, s.Object, gateways)) == len(gateways) && len(mesh.BindingOf(s.Object).Hosts) > 0
		return mesh.CatchesAll(earlier) && everywhere && (port == 0 || port == jsontree.Number(entry["port"])) && (source == "" || source == jsontree.Text(entry["sourceNamespace"]))
	}
	return slices.ContainsFunc(routes, func(route jsontree.Tree) bool { return slices.ContainsFunc(mesh.Matches(route), hides) })
}
