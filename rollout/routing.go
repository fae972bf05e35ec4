package rollout

import (
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

const (
	canaryField = "spec.strategy.canary"
	istioField  = canaryField + ".trafficRouting.istio"
	albField    = canaryField + ".trafficRouting.alb"
)

// routing is a Rollout's lanes and routers, as far as they could be read.
type routing struct {
	// picture has no revisions and no record.
	picture  traffic.Picture
	istio    *istio.Router
	alb      *alb.Router
	problems []traffic.Problem
}

// readRouting reads the lanes and routers, given which side is stable.
func (o *observed) readRouting(stable side) (r routing) {
	if r.problems = o.validateRouting(); r.problems == nil {
		var config subsets.Config
		if r.picture.Lanes, config, r.problems = o.readLanes(stable); r.picture.Lanes != nil {
			known := len(r.problems)
			o.readIstio(&r, &config, stable)
			o.readALB(&r, stable)
			// What the routers make of a wrong lane would only repeat its problem.
			if known > 0 {
				r.problems = r.problems[:known]
			}
		}
	}
	r.problems = append(r.problems, o.missingRouters()...)
	r.picture.Partial = r.problems != nil
	return r
}

// readLanes returns the lanes even with problems, if an abort could use them.
func (o *observed) readLanes(stable side) (traffic.Lanes, subsets.Config, []traffic.Problem) {
	config, problems := o.laneConfig(stable)
	if problem := o.addRule(&config); problem != nil {
		return nil, config, append(problems, *problem)
	}
	config.PodLabels = o.template.Labels
	lanes, found := subsets.Read(config)
	// If it is the template that is wrong, the lanes still serve the stable pods.
	if rs := o.byHash(o.Status.StableRS); lanes == nil && rs != nil {
		config.PodLabels = rs.Spec.Template.Labels
		lanes, _ = subsets.Read(config) // its problems are among those found
	}
	return lanes, config, append(problems, found...)
}

func (o *observed) missing(field string, ref patch.Ref) traffic.Problem {
	return o.problem(field, ref.String()+" does not exist", "create it, or correct the name")
}

func (o *observed) missingRouters() (problems []traffic.Problem) {
	if spec := o.istio(); spec != nil {
		for i, entry := range virtualServices(spec) {
			if ref := virtualServiceRef(o.Namespace, entry.Name); o.objects.Object(kinds.VirtualService, ref.Namespace, ref.Name) == nil {
				problem := o.missing(virtualServiceField(spec, i)+".name", ref)
				if strings.Contains(entry.Name, ".") {
					problem.Fix += ", in which the last dot starts the namespace"
				}
				problems = append(problems, problem)
			}
		}
	}
	for _, name := range ingressNames(o.alb()) {
		if field := albField + ".ingress"; o.objects.Object(kinds.Ingress, o.Namespace, name) == nil {
			if o.alb().Ingress == "" {
				field += "es"
			}
			problems = append(problems, o.missing(field, kinds.Ingress.Named(o.Namespace, name)))
		}
	}
	return problems
}

func virtualServiceField(spec *v1alpha1.IstioRouting, i int) string {
	if spec.VirtualService != nil {
		return istioField + ".virtualService"
	}
	return istioField + ".virtualServices[" + strconv.Itoa(i) + "]"
}

func (o *observed) laneConfig(stable side) (config subsets.Config, problems []traffic.Problem) {
	config = subsets.Config{Owner: o.ref(), HashLabel: v1alpha1.HashLabel, FieldManager: o.options.FieldManager, Arms: o.armLanes(stable)}
	for _, lane := range laneServices(o.canary, stable) {
		service := store.Get[*corev1.Service](o.objects, kinds.Service, o.Namespace, lane.name)
		if service == nil {
			problems = append(problems, o.missing(canaryField+lane.field, kinds.Service.Named(o.Namespace, lane.name)))
		}
		config.Services = append(config.Services, subsets.Service{Object: service, Name: lane.name, Role: lane.role, Alternates: lane.alternates})
	}
	return config, problems
}

// addRule adds the DestinationRule, if the Rollout has one.
func (o *observed) addRule(config *subsets.Config) *traffic.Problem {
	if o.istio() == nil || o.istio().DestinationRule == nil {
		return nil
	}
	rule := o.istio().DestinationRule
	config.StableSubset, config.CanarySubset = rule.StableSubsetName, rule.CanarySubsetName
	if config.DestinationRule = o.objects.Object(kinds.DestinationRule, o.Namespace, rule.Name); config.DestinationRule == nil {
		return new(o.missing(istioField+".destinationRule.name", kinds.DestinationRule.Named(o.Namespace, rule.Name)))
	}
	for _, lane := range laneServices(o.canary, ping) {
		if mesh.Names(mesh.RuleOf(config.DestinationRule).Host(), lane.name, o.Namespace) {
			return new(o.problem(canaryField+lane.field,
				fmt.Sprintf("Service %q is the host of the subsets, and pinning it would leave one of them without pods", lane.name), "remove this field"))
		}
	}
	return nil
}
