package nginx

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
)

// Our marks on a canary Ingress. They are stored, so their formats never change.
const (
	// addedAnnotation lists the annotations that we have set, with commas between.
	addedAnnotation = "trafficshift/annotations"
	// routeAnnotation names the managed route that the header test is for.
	routeAnnotation = "trafficshift/header-route"
)

const classAnnotation = "kubernetes.io/ingress.class"

// keys are ingress-nginx's annotations.
type keys struct {
	canary, weight, total          string
	header, value, pattern, cookie string
	affinity                       string
}

func keysUnder(prefix string) keys {
	// Most are the start of another, which saves making them.
	total, value := prefix+"/canary-weight-total", prefix+"/canary-by-header-value"
	return keys{
		canary: strings.TrimSuffix(total, "-weight-total"), weight: strings.TrimSuffix(total, "-total"), total: total,
		header: strings.TrimSuffix(value, "-value"), value: value, pattern: prefix + "/canary-by-header-pattern", cookie: prefix + "/canary-by-cookie",
		affinity: prefix + "/affinity",
	}
}

// specFor returns the canary Ingress's spec: only the paths to the stable
// Service, as any other would be split too.
func (in *ingresses) specFor(users *networkingv1.Ingress) networkingv1.IngressSpec {
	spec := networkingv1.IngressSpec{IngressClassName: users.Spec.IngressClassName, TLS: users.Spec.TLS}
	for _, rule := range users.Spec.Rules {
		var paths []networkingv1.HTTPIngressPath
		for _, path := range pathsOf(&rule) {
			if sendsTo(&path, in.service(stable)) {
				path.Backend.Service = &networkingv1.IngressServiceBackend{Name: in.service(canary), Port: path.Backend.Service.Port}
				paths = append(paths, path)
			}
		}
		if rule.HTTP = (&networkingv1.HTTPIngressRuleValue{Paths: paths}); paths != nil {
			spec.Rules = append(spec.Rules, rule)
		}
	}
	return spec
}

// annotationsFor returns the canary Ingress's annotations, with those that
// others have added. header is as from [ingresses.headerTest].
func (in *ingresses) annotationsFor(p *pair, weights []int64, header map[string]string) map[string]string {
	ours := in.config.annotations()
	if class := p.users.Annotations[classAnnotation]; class != "" {
		ours[classAnnotation] = class
	}
	for key, value := range p.users.Annotations {
		if _, set := ours[key]; !set && in.isBackendSetting(key) {
			ours[key] = value
		}
	}
	maps.Copy(ours, header)
	in.setWeights(ours, weights)
	ours[in.keys.canary] = "true"
	ours[addedAnnotation] = strings.Join(slices.Sorted(maps.Keys(ours)), ",")
	if p.ours != nil {
		for key, value := range p.ours.Annotations {
			if _, wanted := ours[key]; !wanted && !in.hasAdded(p.ours, key) {
				ours[key] = value
			}
		}
	}
	return ours
}

// isBackendSetting reports whether the proxy reads an annotation from the canary
// Ingress itself. It takes all others from the user's.
func (in *ingresses) isBackendSetting(key string) bool {
	prefix, name, _ := strings.Cut(key, "/")
	return prefix == in.config.prefix() && (name == "service-upstream" || name == "load-balance" || strings.HasPrefix(name, "upstream-hash-by"))
}

// hasAdded reports whether an annotation is ours to remove. Upstream keeps no
// list, so in its Ingress those are the canary annotations.
func (in *ingresses) hasAdded(ours *networkingv1.Ingress, key string) bool {
	added, listed := ours.Annotations[addedAnnotation]
	// onlyTraffic writes these, and leaves the list as it is.
	header := in.headerKeys()
	isOfTraffic := key == in.keys.total || ours.Annotations[routeAnnotation] != "" && slices.Contains(header[:], key)
	return isOfTraffic || slices.Contains(strings.Split(added, ","), key) || !listed && strings.HasPrefix(key, in.keys.canary)
}

func (in *ingresses) setWeights(annotations map[string]string, weights []int64) {
	total := max(1, weights[stable]+weights[canary])
	factor := (leastTotal + total - 1) / total
	annotations[in.keys.weight] = strconv.FormatInt(factor*weights[canary], 10)
	if annotations[in.keys.total] = strconv.FormatInt(factor*total, 10); factor*total == leastTotal {
		delete(annotations, in.keys.total)
	}
}

func (in *ingresses) isUpToDate(p *pair) bool {
	if p.users == nil || p.ours == nil {
		return p.users == nil
	}
	spec := in.specFor(p.users)
	return len(p.ours.OwnerReferences) > 0 && hasSpec(p.ours, &spec) &&
		maps.Equal(p.ours.Annotations, in.annotationsFor(p, in.routing.Routes[p.route].Weights, in.liveHeaderTest(p)))
}

// hasSpec allows for the class that a server gives an Ingress without one.
func hasSpec(ours *networkingv1.Ingress, spec *networkingv1.IngressSpec) bool {
	return (spec.IngressClassName == nil || reflect.DeepEqual(ours.Spec.IngressClassName, spec.IngressClassName)) && ours.Spec.DefaultBackend == nil &&
		reflect.DeepEqual(&ours.Spec.Rules, &spec.Rules) && (len(ours.Spec.TLS)+len(spec.TLS) == 0 || reflect.DeepEqual(ours.Spec.TLS, spec.TLS))
}
