package alb

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
)

// Group stickiness keeps a client with a target group, and target stickiness
// with a pod in it. AWS refuses an action with several groups that has the
// second without the first.

type stickiness struct {
	Enabled         bool
	DurationSeconds int64
}

const stickinessKey = "TargetGroupStickinessConfig"

func (a *action) sticky() bool {
	have, _ := field[stickiness](a.forward, stickinessKey) // a broken one keeps nobody
	return have.Enabled
}

// setStickiness reports whether it changed anything. nil leaves it as it is.
func (a *action) setStickiness(seconds *int64) bool {
	have, _ := field[stickiness](a.forward, stickinessKey) // a broken one is replaced
	switch {
	case seconds == nil, *seconds == 0 && !have.Enabled, have == stickiness{true, *seconds}:
		return false
	case *seconds == 0:
		delete(a.forward, a.forward.key(stickinessKey))
	default:
		a.forward.set(stickinessKey, stickiness{true, *seconds})
	}
	return true
}

// wantsStickiness reports whether an action is to have group stickiness.
func (r *Ingresses) wantsStickiness(a *action) bool {
	if seconds := r.config.StickySeconds; seconds != nil {
		return *seconds > 0
	}
	return a.sticky()
}

// stickySeconds returns what to write. Group stickiness stays on where AWS
// would refuse the action without it.
func (r *Ingresses) stickySeconds(in ingress) *int64 {
	if in.stickyTargets != (patch.Ref{}) {
		return nil
	}
	return r.config.StickySeconds
}

func (r *Ingresses) attributesKey() string { return r.config.Prefix + "/target-group-attributes" }

// findStickyTargets returns the object that gives one of an action's groups
// target stickiness, if the action is to have no group stickiness.
func (r *Ingresses) findStickyTargets(in ingress, a *action) patch.Ref {
	if r.wantsStickiness(a) {
		return patch.Ref{}
	}
	names := []string{r.config.Stable, r.config.Canary}
	for _, t := range a.targets() {
		names = append(names, t.service)
	}
	for _, name := range names {
		service, known := r.config.Services[name]
		// Somebody else's Service may not have been read, and may have attributes of its own.
		if !known && name != r.config.Stable && name != r.config.Canary {
			continue
		}
		if source := r.stickyTargetsOf(in, service); source != (patch.Ref{}) {
			return source
		}
	}
	return patch.Ref{}
}

// stickyTargetsOf returns the object that gives the group of a Service, which
// may be nil, target stickiness. A Service's attributes replace the Ingress's.
func (r *Ingresses) stickyTargetsOf(in ingress, service *corev1.Service) patch.Ref {
	source, attributes := kinds.Ingress.Ref(in), in.Annotations[r.attributesKey()]
	if service != nil {
		if own, has := service.Annotations[r.attributesKey()]; has {
			source, attributes = kinds.Service.Ref(service), own
		}
	}
	for pair := range strings.SplitSeq(attributes, ",") {
		key, value, _ := strings.Cut(pair, "=")
		if on, _ := strconv.ParseBool(strings.TrimSpace(value)); on && strings.TrimSpace(key) == "stickiness.enabled" {
			return source
		}
	}
	return patch.Ref{}
}
