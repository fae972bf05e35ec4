package istiod

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/traffic"
)

// shards are the endpoints that istiod has read, by host, by namespace and by cluster.
type shards map[string]map[string]struct {
	Shards map[string][]endpoint
}

type endpoint struct {
	Labels       map[string]string
	HealthStatus int
}

const healthy = 1

// endpointChange follows a Service's selector, or a revision's first pod. Nothing shows
// which push has those. But all changes share one queue, so a later route cannot overtake them.
type endpointChange struct {
	change   traffic.Change
	services []string
	queued   bool
}

func newEndpointChange(change *traffic.Change, virtualServices []*config) follower {
	e := &endpointChange{change: *change}
	if change.Kind == traffic.OfLane && change.Hash != "" {
		e.services = []string{change.Lane.Service}
	}
	for _, c := range virtualServices {
		if spec := new(virtualServiceSpec); change.Kind == traffic.OfPods && json.Unmarshal(c.Spec, spec) == nil {
			for _, route := range spec.HTTP {
				for _, d := range route.Route {
					e.services = append(e.services, nameOf(d.Destination.Host))
				}
			}
		}
	}
	return e
}

// nameOf leaves out a host's domain, which istiod adds.
func nameOf(host string) string {
	name, _, _ := strings.Cut(host, ".")
	return name
}

func (e *endpointChange) sign(pages *pages) (sign traffic.Sign) {
	if !e.queued && len(e.services) > 0 {
		index, _ := pages.shards() // With none, there is no sign.
		sign = e.signIn(index, pages.server)
		e.queued = sign.Arrival == traffic.Queued
	}
	if e.queued {
		return traffic.Sign{Arrival: traffic.Queued}
	}
	return sign
}

// signIn says only what holds in every cluster, as nothing tells which is the Rollout's.
func (e *endpointChange) signIn(index shards, server string) traffic.Sign {
	var signs []traffic.Sign
	for _, shard := range index.of(e.change.Object.Object.Namespace, e.services) {
		switch ours, others := e.count(shard); {
		case others > 0 && e.change.Kind == traffic.OfLane:
			signs = append(signs, traffic.Sign{Arrival: traffic.Pending, Missing: server + " still has other pods for it"})
		case ours > 0:
			signs = append(signs, traffic.Sign{Arrival: traffic.Queued})
		default:
			return traffic.Sign{}
		}
	}
	if len(slices.Compact(signs)) != 1 {
		return traffic.Sign{}
	}
	return signs[0]
}

// of returns the endpoints of some Services, by cluster.
func (index shards) of(namespace string, services []string) map[string][]endpoint {
	found := map[string][]endpoint{}
	for host, namespaces := range index {
		if name := nameOf(host); slices.Contains(services, name) && strings.HasPrefix(host, name+"."+namespace+".svc.") {
			for cluster, shard := range namespaces[namespace].Shards {
				found[cluster] = append(found[cluster], shard...)
			}
		}
	}
	return found
}

// count returns how many healthy endpoints are the revision's, and how many are not.
func (e *endpointChange) count(shard []endpoint) (ours, others int) {
	for _, pod := range shard {
		switch {
		case pod.HealthStatus != healthy:
		case slices.Contains(slices.Collect(maps.Values(pod.Labels)), e.change.Hash):
			ours++
		default:
			others++
		}
	}
	return ours, others
}
