package alb

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// An injected gate shares only the first word with a hand-written one.
const (
	anyGatePrefix = "target-health."
	gatePrefix    = anyGatePrefix + "alb.ingress.k8s.aws/"
)

// injectGates starts every fix. Today's controller never sets a hand-written
// gate, so the rest of a fix is for the one before it.
const injectGates = "remove the hand-written gates from the template and label the namespace elbv2.k8s.aws/pod-readiness-gate-inject=enabled, " +
	"so that the AWS Load Balancer Controller injects its own, which count with pingPong; or, only on the older ALB Ingress Controller, "

// gate is a readiness gate that turns true while its Service selects the pod
// and the pod is healthy in that target group.
type gate struct {
	ingress, service, port string
}

// String returns the gate's conditionType.
func (g gate) String() string { return gatePrefix + g.ingress + "_" + g.service + "_" + g.port }

func parseGate(readiness corev1.PodReadinessGate) (gate, bool) {
	name, ok := strings.CutPrefix(string(readiness.ConditionType), gatePrefix)
	if !ok || strings.Count(name, "_") != 2 {
		return gate{}, false
	}
	parts := strings.Split(name, "_")
	return gate{parts[0], parts[1], parts[2]}, true
}

func gateService(readiness corev1.PodReadinessGate) string {
	g, _ := parseGate(readiness)
	return g.service
}

// checkGates refuses readiness gates that can never pass.
func (r rolloutRoutes) checkGates(update router.Update, objects router.Objects) (problems []traffic.Problem) {
	for i, readiness := range update.Template.Spec.ReadinessGates {
		g, ok := parseGate(readiness)
		if !ok || !slices.ContainsFunc(r.ingresses, func(in ingress) bool { return in.Name == g.ingress }) {
			continue
		}
		service, _ := objects.Get(kinds.Service.Named(r.spec.Owner.Namespace, g.service)).(*corev1.Service)
		if detail, fix := r.checkGate(g, service, update); detail != "" {
			field := fmt.Sprintf("%s.spec.readinessGates[%d]", update.TemplateField, i)
			problems = append(problems, traffic.Problem{Object: update.TemplateObject, Field: field, Detail: detail, Fix: injectGates + fix})
		}
	}
	return problems
}

func (r rolloutRoutes) checkGate(g gate, service *corev1.Service, update router.Update) (detail, fix string) {
	hasGate := func(name string) bool {
		return slices.ContainsFunc(update.Template.Spec.ReadinessGates, func(other corev1.PodReadinessGate) bool { return gateService(other) == name })
	}
	// The pair is sorted so that the message does not change with their roles.
	pair := []string{r.config.Stable, r.config.Canary}
	slices.Sort(pair)
	paired, stable, canary := usesPingPong(&r.spec), r.spec.Service(traffic.Stable, false), r.spec.Service(traffic.Canary, false)
	selectedTooLate := fmt.Sprintf("Service %q selects a pod only once it is ready, so its gate can never pass", g.service)
	switch {
	case !r.targets(g):
		return fmt.Sprintf("Ingress %q sends nothing to Service %q on port %s, so the gate can never pass", g.ingress, g.service, g.port),
			"name a target group as INGRESS_SERVICE_PORT (an action's name is none), or give that Service a path with a real port"
	case paired && slices.Contains(pair, g.service):
		if !hasGate(pair[0]) || !hasGate(pair[1]) {
			return fmt.Sprintf("only Service %q of the pingPong pair has a gate, so every other update would have none", g.service),
				"name " + bothGates(g, pair[0], pair[1])
		}
	case paired && (g.service == stable || g.service == canary):
		return selectedTooLate, "in its place, name " + bothGates(g, pair[0], pair[1])
	case g.service == stable:
		return selectedTooLate, r.pingPongEdit(g)
	case g.service == canary && update.ShrinksStable:
		return fmt.Sprintf("with dynamicStableScale an abort needs new stable pods, which could never pass the gate of Service %q", g.service), r.pingPongEdit(g)
	case g.service != canary && !selectsAll(service, update.Template.Labels):
		return fmt.Sprintf("Service %q does not exist or does not select every revision's pods, so its gate can never pass", g.service),
			"give it a selector with labels of the pod template only"
	}
	return "", ""
}

func (r *Ingresses) pingPongEdit(g gate) string {
	c := &r.config
	return fmt.Sprintf("replace stableService and canaryService with pingPong: {pingService: %s, pongService: %s}, set alb.rootService: %s, and name %s",
		c.Stable, c.Canary, c.Action, bothGates(g, c.Stable, c.Canary))
}

func bothGates(like gate, a, b string) string {
	first, second := like, like
	first.service, second.service = a, b
	return fmt.Sprintf("both the gates %s and %s", first, second)
}

func selectsAll(service *corev1.Service, podLabels map[string]string) bool {
	return service != nil && len(service.Spec.Selector) > 0 && labels.ValidatedSetSelector(service.Spec.Selector).Matches(labels.Set(podLabels))
}

// targets reports whether an Ingress has a gate's target group, or will once
// the action is written.
func (r *Ingresses) targets(g gate) bool {
	for _, in := range r.ingresses {
		if in.Name != g.ingress {
			continue
		}
		steered, _ := parseAction(in.Annotations[r.actionKey(r.config.Action)])
		if r.laneOf(g.service) >= 0 && g.port == r.portFor(steered, g.service) {
			return true
		}
		for _, backend := range backends(in.Ingress) {
			if slices.ContainsFunc(r.targetsOf(in.Ingress, backend), func(t target) bool { return t.service == g.service && t.port == g.port }) {
				return true
			}
		}
	}
	return false
}
