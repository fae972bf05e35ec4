package nginx

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// CheckUpdate implements [router.Routes].
func (in *ingresses) CheckUpdate(update router.Update, objects router.Objects) []traffic.Problem {
	service := in.canaryService(objects)
	for _, p := range in.pairs {
		if p.misread != nil {
			return []traffic.Problem{in.spec.Problem(p.field, p.misread.detail, p.misread.fix)}
		}
		if p.users == nil || service == nil {
			continue
		}
		for _, port := range portsTo(p.users, in.service(stable)) {
			if indexOfPort(service, port) < 0 {
				return []traffic.Problem{in.spec.Problem(p.field,
					fmt.Sprintf("Ingress %q sends to port %q, which Service %q lacks", p.users.Name, nameOf(port), service.Name), "give both Services that port")}
			}
		}
	}
	if detail, fix := in.checkSpelling(in.config.annotations()); detail != "" {
		return []traffic.Problem{in.spec.Problem("", detail, fix)}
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
	return in.checkSpelling(in.annotationsOf(first))
}

// checkSpelling finds a header test that ingress-nginx would drop, with only a line in its log.
func (in *ingresses) checkSpelling(annotations map[string]string) (detail, fix string) {
	if value := annotations[in.keys.value]; !plainValue.MatchString(value) {
		return fmt.Sprintf("ingress-nginx would drop the header value %q", value), "use only letters, digits, blanks and -._~/:"
	}
	if pattern := annotations[in.keys.pattern]; !plainPattern.MatchString(pattern) {
		return fmt.Sprintf("ingress-nginx would drop the header pattern %q", pattern), `use only letters, digits and -._~/:^$[](){}*+?|&=\`
	}
	return "", ""
}

var (
	plainHeader  = regexp.MustCompile(`^[-\w]+$`)
	plainValue   = regexp.MustCompile(`^[-\w.~/: ]*$`)
	plainPattern = regexp.MustCompile(`^[-\w.~/:^$\[\](){}*+?|&=\\]*$`)
)
