// Package nginx is the router for ingress-nginx's canary annotations. Beside
// each of the user's Ingresses, which it never writes, it keeps a second one
// that sends a part of the same requests to the canary Service.
//
// ingress-nginx is retired, so this package is mended but gains nothing new.
// It imports only public packages, and is the example of docs/routers.md.
package nginx

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

const maxIngresses = 100

// Provider implements [router.Provider]. Package rollout registers it by default.
type Provider struct{}

// config is a Rollout's trafficRouting.nginx.
type config struct {
	StableIngress    string   `json:"stableIngress"`
	StableIngresses  []string `json:"stableIngresses"`
	AnnotationPrefix string   `json:"annotationPrefix"`
	// The keys of the first get the prefix. Those of the second are whole, and win.
	AdditionalIngressAnnotations map[string]string `json:"additionalIngressAnnotations"`
	CanaryIngressAnnotations     map[string]string `json:"canaryIngressAnnotations"`
}

// names yields each of the user's Ingresses, once, with its field.
func (c *config) names(yield func(field, name string) bool) {
	if c.StableIngress != "" {
		yield(".stableIngress", c.StableIngress)
		return
	}
	for i, name := range c.StableIngresses {
		if !slices.Contains(c.StableIngresses[:i], name) && !yield(".stableIngresses["+strconv.Itoa(i)+"]", name) {
			return
		}
	}
}

func (c *config) prefix() string { return cmp.Or(c.AnnotationPrefix, "nginx.ingress.kubernetes.io") }

// annotations returns those that the user wants on the canary Ingress.
func (c *config) annotations() map[string]string {
	all := map[string]string{}
	if len(c.AdditionalIngressAnnotations)+len(c.CanaryIngressAnnotations) == 0 {
		return all
	}
	for _, key := range slices.Sorted(maps.Keys(c.AdditionalIngressAnnotations)) {
		value := c.AdditionalIngressAnnotations[key]
		if !strings.HasPrefix(key, c.prefix()) {
			key = c.prefix() + "/" + key
		}
		all[key] = value
	}
	maps.Copy(all, c.CanaryIngressAnnotations)
	return all
}

// Describe implements [router.Provider].
func (Provider) Describe() router.Description {
	return router.Description{Key: "nginx", HeaderRoutes: true}
}

// Configure implements [router.Provider].
func (Provider) Configure(spec router.Spec, objects router.Objects) (router.Setup, []traffic.Problem) {
	c, problems := router.Decode[config](spec)
	if c != nil {
		problems = c.check(&spec)
	}
	if problems != nil {
		return router.Setup{}, problems
	}
	// In an update, any Ingress of the namespace may name one of our backends. The
	// second query finds the canary Ingress of a name that has left the list.
	all := ingressRef(spec.Owner.Namespace, "")
	queries := append(make([]patch.Query, 0, 4), patch.Query{Ref: all}, patch.Query{Ref: all, Controller: objects.Get(spec.Owner).GetUID()})
	for _, name := range c.names {
		queries = append(queries, patch.Query{Ref: ingressRef(spec.Owner.Namespace, name)}, patch.Query{Ref: canaryRef(spec.Owner, name)})
	}
	return router.Setup{UpdateNeeds: queries[:1:1], Needs: queries[1:]}, nil
}

func (c *config) check(spec *router.Spec) []traffic.Problem {
	refuse := func(field, detail, fix string) []traffic.Problem {
		return []traffic.Problem{spec.Problem(field, detail, fix)}
	}
	switch {
	case (c.StableIngress != "") == (len(c.StableIngresses) > 0):
		return refuse("", "has both stableIngress and stableIngresses, or neither", "give exactly one")
	case len(c.StableIngresses) > maxIngresses:
		return refuse(".stableIngresses", fmt.Sprintf("has %d entries", len(c.StableIngresses)), fmt.Sprintf("use at most %d", maxIngresses))
	case slices.Contains(c.StableIngresses, ""):
		return refuse(".stableIngresses", "has an empty name", "remove it")
	case c.AnnotationPrefix != "" && len(validation.IsDNS1123Subdomain(c.AnnotationPrefix)) > 0:
		return refuse(".annotationPrefix", fmt.Sprintf("%q cannot start an annotation", c.AnnotationPrefix), "use a lower-case domain name, without a slash")
	case spec.Service(traffic.Stable, false) == "" && spec.Service(traffic.Stable, true) != "":
		return refuse("", "cannot alternate between the pingPong Services, as your Ingress always names the stable one", "name stableService and canaryService")
	}
	if len(c.AdditionalIngressAnnotations)+len(c.CanaryIngressAnnotations) == 0 {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(c.annotations())) {
		if len(validation.IsQualifiedName(strings.ToLower(key))) > 0 {
			return refuse("", fmt.Sprintf("asks for the annotation %q, which is not a valid key", key), "put whole keys in canaryIngressAnnotations, and names without a prefix in additionalIngressAnnotations")
		}
	}
	return nil
}

func ingressRef(namespace, name string) patch.Ref {
	return patch.Ref{APIVersion: "networking.k8s.io/v1", Kind: "Ingress", Namespace: namespace, Name: name}
}

// canaryRef names a canary Ingress as upstream does, so that a takeover finds it.
func canaryRef(owner patch.Ref, ingress string) patch.Ref {
	const suffix = "-canary"
	name := owner.Name + "-" + ingress
	name = name[:min(len(name), validation.DNS1123SubdomainMaxLength-len(suffix))]
	return ingressRef(owner.Namespace, strings.TrimSuffix(name, ".")+suffix)
}

// Owners implements [router.Provider]. The mark is the controller reference.
func (Provider) Owners(object metav1.Object) []patch.Ref {
	if _, ok := object.(*networkingv1.Ingress); !ok || !strings.HasSuffix(object.GetName(), "-canary") {
		return nil
	}
	owner := metav1.GetControllerOfNoCopy(object)
	// An owner of another kind may control Ingresses that it has made itself.
	if owner == nil || !strings.HasPrefix(owner.APIVersion, "argoproj.io/") && !isCanary(object) {
		return nil
	}
	return []patch.Ref{{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: object.GetNamespace(), Name: owner.Name}}
}

func isCanary(object metav1.Object) bool {
	for key, value := range object.GetAnnotations() {
		if strings.HasSuffix(key, "/canary") && value == "true" {
			return true
		}
	}
	return false
}

// Release implements [router.Provider]. The whole Ingress is ours.
func (p Provider) Release(_ string, object metav1.Object, owner patch.Ref) []patch.Write {
	if !slices.ContainsFunc(p.Owners(object), func(found patch.Ref) bool { return found.Kind == owner.Kind && found.Name == owner.Name }) {
		return nil
	}
	return []patch.Write{remove(object, "delete the canary Ingress: "+owner.String()+" no longer needs it")}
}
