package istio

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Release returns the write, if any, that takes the routes and arms which
// owner has added out of a VirtualService. The arms' weight goes to the stable
// lane. It is for when owner is gone, and its arms' pods with it.
func Release(virtualService metav1.Object, owner patch.Ref) []patch.Write {
	added, marked := marks.Decode[marks.Additions](virtualService.GetAnnotations(), marks.Added)[marks.Key(owner)]
	if !marked {
		return nil
	}
	r := &VirtualServices{host: added.Host, config: Config{
		Owner: owner, Stable: traffic.LaneID(added.Stable), Canary: traffic.LaneID(added.Canary),
		VirtualServices: []VirtualService{{Object: virtualService}},
	}}
	r.readMarks()
	if r.readRoutes(0, false) != nil {
		return nil
	}
	var p edit.Patch
	for j, route := range r.routing.Routes {
		if route.Kind == traffic.Fixed && !route.Managed && route.Weights[stable] != traffic.Unnamed {
			if weights := routes.WithoutArms(route.Weights); !slices.Equal(weights, route.Weights) {
				r.writeWeights(&p, r.sites[j], weights)
			}
		}
	}
	r.replaceRoutes(&p, r.services[0].managed, nil, nil)
	annotations := r.services[0].annotations
	p.Map("/metadata/annotations", annotations, r.marked(annotations, marks.Addition{}))
	return []patch.Write{p.Write(mesh.VirtualService, virtualService, "remove what "+owner.String()+" had added")}
}
