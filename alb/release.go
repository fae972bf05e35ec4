package alb

import (
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Release returns the write, if any, that takes the routes, arms and marks of
// owner out of an Ingress. The arms' weight goes to the stable lane. It is for
// when owner is gone: one missing Service stops every change to a load balancer.
func Release(object *networkingv1.Ingress, owner patch.Ref) []patch.Write {
	var p edit.Patch
	annotations := object.Annotations
	if added, marked := marks.Decode[marks.Additions](annotations, marks.Added)[marks.Key(owner)]; marked {
		r := newRouter(Config{
			Owner: owner, Ingresses: []*networkingv1.Ingress{object},
			Action: added.Action, Prefix: added.Prefix, Stable: added.Stable.Service, Canary: added.Canary.Service,
		})
		r.read(r.newIngress(object))
		split := traffic.Split{Weights: make([][]int64, 1), SetManaged: true}
		if weights := r.routing.Routes[0].Weights; len(added.Arms) > 0 && weights[stable] != traffic.Unnamed {
			split.Weights[0] = routes.WithoutArms(weights)
		}
		p, annotations = r.edit(r.ingresses[0], split)
	}
	annotations = withoutUpstreamMark(marks.WithInstance(marks.WithAddition(annotations, owner, marks.Addition{}), owner, ""), owner)
	if p.Map("/metadata/annotations", object.Annotations, annotations); p.Empty() {
		return nil
	}
	return []patch.Write{p.Write(kinds.Ingress, object, "remove what "+owner.String()+" had added")}
}
