// Package alb is the router for the AWS Load Balancer Controller: it reads
// shares from, and writes them to, the action annotations of Ingresses. Target
// groups and settings that are not its own stay.
//
// It follows the controller's source and documentation, and has not been run
// against AWS.
package alb

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Config says which action a rollout steers. Its objects are never modified.
type Config struct {
	// Owner is the object that traffic is moved for.
	Owner patch.Ref
	// InstanceID, if set, is recorded with the marks. It says which of several
	// controllers is to release them.
	InstanceID string
	// FieldManager is the name under which the caller writes, so that a revert
	// by another can be told. It defaults to "rollouts-controller".
	FieldManager string

	Ingresses []*networkingv1.Ingress
	// Action is the name of the backend whose annotation has the weights.
	Action string
	// Prefix defaults to "alb.ingress.kubernetes.io".
	Prefix string
	// Stable, Canary and Arms are the lanes' Services, which all have Port.
	Stable, Canary string
	Arms           []string
	Port           int32
	// Services are the lanes' and those that the actions name, by name, as far as
	// they exist. Their annotations and the names of their ports bear on the groups.
	Services map[string]*corev1.Service
	// Others are the Ingresses that may be on the same load balancer, whose rules
	// count against its quota. It may include Ingresses.
	Others []*networkingv1.Ingress
	// StickySeconds, if set, is how long a client stays with a target group.
	// 0 turns that off.
	StickySeconds *int64
	// ManagedRoutes are the names that header routes may have. Their actions,
	// conditions and paths are replaced or removed.
	ManagedRoutes []string
}

// Ingresses are those of one rollout. It implements [traffic.Router].
type Ingresses struct {
	config    Config
	ingresses []ingress
	routing   traffic.Routing
}

// The indexes of the first two lanes.
const stable, canary = routes.Stable, routes.Canary

// useAnnotation is the port name with which a backend asks for its action.
const useAnnotation = "use-annotation"

const defaultPrefix = "alb.ingress.kubernetes.io"

// ingress is one Ingress as it was read.
type ingress struct {
	*networkingv1.Ingress
	// route is the index of its action in Routing.Routes.
	route int
	// managed are the header routes that it may have from us.
	managed []string
	// foreign counts the action's target groups that are no lane.
	foreign int
	// stickyTargets, if set, has target stickiness, which the action cannot have.
	stickyTargets patch.Ref
	// login, if set, would be lost with a second target group.
	login serviceLogin
}

// Read returns a router for the Ingresses that can be steered, and the
// problems of the others. The router is nil if there are none of the first.
func Read(config Config) (*Ingresses, []traffic.Problem) {
	if config.Owner.Name == "" || config.Stable == config.Canary || len(config.Ingresses) == 0 || slices.Contains(config.Ingresses, nil) {
		return nil, []traffic.Problem{{Object: config.Owner, Field: "alb.Config", Detail: "lacks Owner, Stable, Canary or Ingresses", Fix: "set them"}}
	}
	r := newRouter(config)
	var problems []traffic.Problem
	for _, object := range config.Ingresses {
		in := r.newIngress(object)
		if problem := r.check(in); problem != nil {
			problems = append(problems, *problem)
			continue
		}
		r.read(in)
	}
	if r.ingresses == nil {
		return nil, problems
	}
	r.routing.Partial = problems != nil
	return r, problems
}

func newRouter(config Config) *Ingresses {
	config.Prefix = cmp.Or(config.Prefix, defaultPrefix)
	// A weight is at most 999. Only a lone one can be 1000, and is written as 999.
	r := &Ingresses{config: config, routing: traffic.Routing{TargetGroups: true, MaxTotal: maxWeight + 1}}
	services := slices.Concat([]string{config.Stable, config.Canary}, config.Arms)
	for _, object := range config.Ingresses {
		// A Service that was a lane is emptied, and not taken for a foreign one.
		added := r.added(object)
		for _, lane := range append(added.Arms, added.Stable, added.Canary) {
			if lane.Service != "" && !slices.Contains(services, lane.Service) {
				services = append(services, lane.Service)
			}
		}
	}
	for _, service := range services {
		r.routing.Lanes = append(r.routing.Lanes, traffic.LaneID{Service: service})
	}
	return r
}

func (r *Ingresses) added(object *networkingv1.Ingress) marks.Addition {
	return marks.Decode[marks.Additions](object.Annotations, marks.Added)[marks.Key(r.config.Owner)]
}

func (r *Ingresses) newIngress(object *networkingv1.Ingress) ingress {
	managed := slices.Concat(r.config.ManagedRoutes, r.added(object).Routes)
	managed = slices.DeleteFunc(managed, func(name string) bool { return name == "" || name == r.config.Action })
	slices.Sort(managed)
	return ingress{Ingress: object, route: len(r.routing.Routes), managed: slices.Compact(managed)}
}

// Routing implements [traffic.Router].
func (r *Ingresses) Routing() traffic.Routing {
	if r == nil {
		return traffic.Routing{Partial: true}
	}
	return r.routing
}

func (r *Ingresses) actionKey(name string) string { return r.config.Prefix + "/actions." + name }

func (r *Ingresses) conditionsKey(name string) string { return r.config.Prefix + "/conditions." + name }

func (r *Ingresses) transformsKey(name string) string { return r.config.Prefix + "/transforms." + name }

// keysOf returns the annotations that the controller looks up by a backend's name.
func (r *Ingresses) keysOf(name string) [3]string {
	return [...]string{r.actionKey(name), r.conditionsKey(name), r.transformsKey(name)}
}
