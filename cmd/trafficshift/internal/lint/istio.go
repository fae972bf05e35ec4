package lint

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// sidecarHosts returns the hosts for which sidecars use a VirtualService, if all of them can see it.
func sidecarHosts(item inventory.Item) []string {
	binding := mesh.BindingOf(item.Object)
	if !slices.Contains(binding.Gateways, mesh.Sidecars) || jsontree.Object(item.Document.Object.Object["spec"])["exportTo"] != nil {
		return nil
	}
	return binding.Hosts
}

// rivalVirtualServices warns of one that sidecars may use in place of the
// Rollout's. Istio merges those of one host at gateways only.
func (s *subject) rivalVirtualServices() (problems []traffic.Problem) {
	for _, ref := range s.Named {
		if ref.Kind != mesh.VirtualService.Name() {
			continue
		}
		item, _ := s.Find(ref)
		for _, host := range sidecarHosts(item) {
			rivals := s.routes.forSidecars[host]
			if i := slices.IndexFunc(rivals, func(rival patch.Ref) bool { return !s.names(rival) }); i >= 0 {
				problems = append(problems, traffic.Problem{
					Object: ref, Field: "spec.hosts",
					Detail: fmt.Sprintf("%s has the host %s too, and sidecars use only one of the two, so the weights may move no request", rivals[i], host),
					Fix:    "put the routes of both in one VirtualService",
				})
			}
		}
	}
	return problems
}
