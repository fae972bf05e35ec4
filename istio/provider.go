package istio

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// Provider is the router for a Rollout's trafficRouting.istio. It implements
// [router.LaneProvider], and package rollout registers it by default.
type Provider struct{}

// Describe implements [router.Provider].
func (Provider) Describe() router.Description {
	return router.Description{Key: "istio", HeaderRoutes: true, Mirrors: true, StickyUsers: true, MaxArms: limits.Items}
}

// Configure implements [router.Provider].
func (Provider) Configure(spec router.Spec, objects router.Objects) (setup router.Setup, problems []traffic.Problem) {
	routing, problems := router.Decode[v1alpha1.IstioRouting](spec)
	if routing == nil {
		return setup, problems
	}
	problems = routes.CheckOneOrMany(spec, "virtualService", "virtualServices", routing.VirtualService != nil, len(routing.VirtualServices))
	namespace := spec.Owner.Namespace
	if rule := routing.DestinationRule; rule != nil {
		setup.OwnLanes, setup.Needs = true, subsetNeeds(rule.Name, namespace, objects)
		// Another rule for the same host could hide the subsets.
		setup.UpdateNeeds = []patch.Query{{Ref: mesh.DestinationRule.Named(namespace, "")}}
		if stable, canary := rule.StableSubsetName, rule.CanarySubsetName; stable == canary || stable == "" || canary == "" {
			problems = append(problems, spec.Problem(".destinationRule", fmt.Sprintf("the subsets are %q and %q", stable, canary),
				"give stableSubsetName and canarySubsetName, and make them differ"))
		}
	} else if spec.HasArms {
		// A Service's DestinationRule is known only by its host.
		setup.Needs = []patch.Query{{Ref: mesh.DestinationRule.Named(namespace, "")}}
	}
	for _, entry := range virtualServices(routing) {
		ref := virtualServiceRef(namespace, entry.Name)
		if ref.Name == "" {
			continue
		}
		setup.Needs = append(setup.Needs, patch.Query{Ref: ref})
		if setup.OwnLanes && ref.Namespace != namespace {
			setup.UpdateNeeds = append(setup.UpdateNeeds, patch.Query{Ref: mesh.DestinationRule.Named(ref.Namespace, "")})
		}
		if spec.ShrinksStable && ref.Namespace != namespace {
			setup.UpdateNeeds = append(setup.UpdateNeeds, patch.Query{Ref: mesh.VirtualService.Named(ref.Namespace, "")})
		}
		if needsOthers(spec, objects.Get(ref)) {
			setup.Needs = append(setup.Needs, patch.Query{Ref: mesh.VirtualService.Named(ref.Namespace, "")})
			setup.UpdateNeeds = append(setup.UpdateNeeds, patch.Query{Ref: mesh.VirtualService.Named(metav1.NamespaceAll, "")})
		}
	}
	return setup, problems
}

// needsOthers reports whether [Config.Others] matter to a VirtualService, which may be nil.
func needsOthers(spec router.Spec, virtualService metav1.Object) bool {
	if len(spec.ManagedRoutes) == 0 && spec.StickyBy == (router.Identifier{}) {
		return false
	}
	virtualService = mesh.Converted(virtualService)
	return virtualService != nil && dependsOnOthers(virtualService)
}

func virtualServices(routing *v1alpha1.IstioRouting) []v1alpha1.IstioVirtualService {
	if routing.VirtualService != nil {
		return []v1alpha1.IstioVirtualService{*routing.VirtualService}
	}
	return routing.VirtualServices
}

// virtualServiceRef reads "name" or "name.namespace", which may go on as a host.
func virtualServiceRef(namespace, name string) patch.Ref {
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".svc.cluster.local"), ".cluster.local")
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		name, namespace = name[:dot], name[dot+1:]
	}
	return mesh.VirtualService.Named(namespace, name)
}

// Read implements [router.Provider].
func (Provider) Read(spec router.Spec, lanes router.Lanes, objects router.Objects) (router.Routes, []traffic.Problem) {
	routing, problems := router.Decode[v1alpha1.IstioRouting](spec)
	if routing == nil {
		return nil, problems
	}
	config := Config{
		Owner: spec.Owner, InstanceID: spec.InstanceID, FieldManager: spec.FieldManager, ManagedRoutes: spec.ManagedRoutes, StickyBy: spec.StickyBy,
		Stable: lanes.Stable, Canary: lanes.Canary, Arms: routedArms(lanes, spec.Owner.Namespace, objects),
	}
	if rule := routing.DestinationRule; rule != nil {
		config.DestinationRule = mesh.Converted(objects.Get(mesh.DestinationRule.Named(spec.Owner.Namespace, rule.Name)))
		config.Stable.Subset, config.Canary.Subset, config.Reserved = rule.StableSubsetName, rule.CanarySubsetName, rule.AdditionalSubsetNames
	}
	var missing []traffic.Problem
	if config.VirtualServices, missing = findVirtualServices(spec, routing, objects); config.VirtualServices == nil {
		return nil, missing
	}
	for _, former := range spec.Former {
		addLeaving(config.VirtualServices, former, routing.DestinationRule)
	}
	if slices.ContainsFunc(config.VirtualServices, func(vs VirtualService) bool { return needsOthers(spec, vs.Object) }) {
		config.Others = readable(objects.List(mesh.VirtualService.Named(metav1.NamespaceAll, "")))
	}
	r, problems := Read(config)
	if problems = append(problems, missing...); r == nil {
		return nil, problems
	}
	return r, problems
}

// readable returns those of some objects that can be read, in a form that can.
func readable(objects []metav1.Object) (converted []metav1.Object) {
	for _, object := range objects {
		if object = mesh.Converted(object); object != nil {
			converted = append(converted, object)
		}
	}
	return converted
}

// routedArms leaves out the Service of an arm that has a subset too.
func routedArms(lanes router.Lanes, namespace string, objects router.Objects) (arms []ArmDestination) {
	for _, lane := range lanes.Arms {
		hasSubset := slices.ContainsFunc(lanes.Arms, func(other router.ArmLane) bool { return other.Role == lane.Role && other.ID.Subset != "" })
		if lane.ID.Subset == "" && hasSubset {
			continue
		}
		arm, model := ArmDestination{ID: lane.ID, LikeRole: lane.Like, Bare: lane.Bare}, lanes.Stable.Service
		if lane.Like == traffic.Canary {
			model = lanes.Canary.Service
		}
		if model != "" && !lane.Bare {
			arm.Subsets = inheritedSubsets(model, namespace, objects)
		}
		arms = append(arms, arm)
	}
	return arms
}

func findVirtualServices(spec router.Spec, routing *v1alpha1.IstioRouting, objects router.Objects) (found []VirtualService, missing []traffic.Problem) {
	for i, entry := range virtualServices(routing) {
		field := ".virtualService"
		if routing.VirtualService == nil {
			field = ".virtualServices[" + strconv.Itoa(i) + "]"
		}
		ref := virtualServiceRef(spec.Owner.Namespace, entry.Name)
		object := mesh.Converted(objects.Get(ref))
		if object == nil {
			problem := spec.Missing(field+".name", ref)
			if strings.Contains(entry.Name, ".") {
				problem.Fix += ", in which the last dot starts the namespace"
			}
			missing = append(missing, problem)
			continue
		}
		// An object that is listed twice is still written once.
		j := slices.IndexFunc(found, func(vs VirtualService) bool { return mesh.VirtualService.Ref(vs.Object) == ref })
		if j < 0 {
			j, found = len(found), append(found, VirtualService{Object: object, Field: spec.Field + field})
		}
		found[j].addRoutes(entry)
	}
	return found, missing
}

// addLeaving adds the HTTP routes that a former spec with the same subsets named in the same
// objects. Their buckets share a name with the others', so one router has to write them all.
func addLeaving(found []VirtualService, former router.Spec, rule *v1alpha1.IstioDestinationRule) {
	routing, _ := router.Decode[v1alpha1.IstioRouting](former) // it has been accepted
	if routing == nil || !reflect.DeepEqual(routing.DestinationRule, rule) {
		return
	}
	for _, entry := range virtualServices(routing) {
		for i := range found {
			if vs := &found[i]; mesh.VirtualService.Ref(vs.Object) == virtualServiceRef(former.Owner.Namespace, entry.Name) {
				vs.Leaving = append(vs.Leaving, entry.Routes...)
			}
		}
	}
}

func (vs *VirtualService) addRoutes(entry v1alpha1.IstioVirtualService) {
	vs.Routes = append(vs.Routes, entry.Routes...)
	for _, route := range entry.TLSRoutes {
		vs.TLS = append(vs.TLS, Port{Number: route.Port, SNIHosts: route.SNIHosts})
	}
	for _, route := range entry.TCPRoutes {
		vs.TCP = append(vs.TCP, Port{Number: route.Port})
	}
}

// Owners implements [router.Provider].
func (Provider) Owners(object metav1.Object) []patch.Ref {
	annotations := object.GetAnnotations()
	names := marks.Keys(annotations, marks.Added)
	for _, owner := range marks.Claims(annotations[marks.Subsets] + "," + annotations[marks.ArmSubsets]).All {
		names = append(names, owner)
	}
	return marks.Owners(object, names...)
}

// Release implements [router.Provider].
func (Provider) Release(kind string, object metav1.Object, owner patch.Ref) []patch.Write {
	if kind != mesh.DestinationRule.Name() && kind != mesh.VirtualService.Name() {
		return nil
	}
	switch object = mesh.Converted(object); {
	case object == nil:
		return nil
	case kind == mesh.DestinationRule.Name():
		return subsets.ReleaseSubsets(object, owner, v1alpha1.HashLabel)
	}
	return Release(object, owner)
}
