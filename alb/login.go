package alb

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/traffic"
)

// The controller reads a Service's login settings only for an action with exactly
// one target group. A second group, at weight 0 too, leaves only the Ingress's.

// ignoreLoginsAnnotation, set to "true" on an Ingress, says that its Services' login settings may be lost.
const ignoreLoginsAnnotation = "trafficshift/alb-ignore-service-auth"

// serviceLogin is a login setting of a Service that its Ingress does not have.
type serviceLogin struct{ service, key string }

// findServiceLogin returns the zero value if the lanes have the Ingress's login.
func (r *Ingresses) findServiceLogin(in ingress) serviceLogin {
	if in.Annotations[ignoreLoginsAnnotation] == "true" {
		return serviceLogin{}
	}
	const none = "none"
	prefix := r.config.Prefix + "/auth-"
	typeKey := prefix + "type"
	for _, name := range [...]string{r.config.Stable, r.config.Canary} {
		service := r.config.Services[name]
		if service == nil {
			continue
		}
		ours := cmp.Or(in.Annotations[typeKey], none)
		if cmp.Or(service.Annotations[typeKey], ours) != ours {
			return serviceLogin{name, typeKey}
		}
		if ours == none {
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(service.Annotations)) {
			if strings.HasPrefix(key, prefix) && !sameValue(service.Annotations[key], in.Annotations[key]) {
				return serviceLogin{name, key}
			}
		}
	}
	return serviceLogin{}
}

func (in ingress) checkLogin() *traffic.Problem {
	if in.login == (serviceLogin{}) {
		return nil
	}
	return in.problem(annotationField(in.login.key),
		fmt.Sprintf("is not as on Service %q, and the load balancer ignores a Service's login settings once the action has a second target group", in.login.service),
		fmt.Sprintf(`move the auth annotations to the Ingress or, if they may be lost, annotate it with %s: "true"`, ignoreLoginsAnnotation))
}
