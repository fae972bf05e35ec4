package nginx

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// CheckUpdate implements [router.Routes].
func (in *ingresses) CheckUpdate(update router.Update, objects router.Objects) []traffic.Problem {
	service, _ := objects.Get(patch.Ref{APIVersion: "v1", Kind: "Service", Namespace: in.spec.Owner.Namespace, Name: in.service(canary)}).(*corev1.Service)
	for _, p := range in.pairs {
		if p.users == nil || service == nil {
			continue
		}
		for _, port := range portsTo(p.users, in.service(stable)) {
			if !slices.ContainsFunc(service.Spec.Ports, func(have corev1.ServicePort) bool {
				return have.Port == port.Number || port.Name != "" && have.Name == port.Name
			}) {
				name := port.Name + strings.TrimPrefix(fmt.Sprint(port.Number), "0")
				return []traffic.Problem{in.spec.Problem(p.field,
					fmt.Sprintf("Ingress %q sends to port %q, which Service %q lacks", p.users.Name, name, service.Name), "give both Services that port")}
			}
		}
	}
	return update.CheckOpenings(func(wanted []traffic.ManagedRoute, field string) []traffic.Problem {
		if detail, fix := in.checkHeaderRoutes(wanted); detail != "" {
			return []traffic.Problem{{Object: in.spec.Owner, Field: field, Detail: detail, Fix: fix}}
		}
		return nil
	})
}

func (in *ingresses) checkHeaderRoutes(wanted []traffic.ManagedRoute) (detail, fix string) {
	const limit = ", and a canary Ingress has one header test"
	first := headerRouteOf(wanted)
	if first == nil {
		return "", ""
	}
	if own := in.config.annotations()[in.keys.header]; own != "" {
		return fmt.Sprintf("the Rollout's annotations already test the header %q", own) + limit, "remove those, or the step"
	}
	header := ""
	for _, route := range wanted {
		if route.Mirror {
			continue
		}
		if route.Name != first.Name {
			return fmt.Sprintf("the routes %q and %q would both be open", first.Name, route.Name) + limit, "close the one before you open the other"
		}
		for _, match := range route.Matches {
			for name := range match.Headers {
				if header != "" && !strings.EqualFold(header, name) {
					return fmt.Sprintf("route %q tests both %q and %q", route.Name, header, name) + limit, "keep one header"
				}
				header = name
			}
		}
	}
	if !plainHeader.MatchString(header) {
		return fmt.Sprintf("the header %q is none that ingress-nginx can test", header), "use only letters, digits, hyphens and underscores"
	}
	return "", ""
}

var plainHeader = regexp.MustCompile(`^[-\w]+$`)
