// Package istiod asks Istio's control plane whether changes have reached its proxies.
// It reads the debug pages of every istiod pod, whose format Istio does not promise to
// keep: what it cannot make out is left to the settle time.
package istiod

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// ServiceAccount is the one, in Istio's namespace, as which istiod is asked.
const ServiceAccount = "trafficshift-istiod"

const (
	virtualService, destinationRule = "VirtualService", "DestinationRule"
	// timeout bounds one request.
	timeout = 5 * time.Second
)

// Source is a value for controller.Options.SignSources.
type Source struct {
	cluster *cluster
	// servers are by the UID and the restarts of a pod, as a new process counts its pushes anew.
	servers map[string]*server
	roster  roster
}

// New returns a Source for the pods with the label app=istiod in Istio's root namespace. It
// needs to list pods there, to get them anywhere, and to make tokens for [ServiceAccount].
func New(config *rest.Config, namespace string) (*Source, error) {
	if len(validation.IsDNS1123Label(namespace)) > 0 {
		return nil, fmt.Errorf("istiod: %q is not a namespace; give Istio's root namespace, such as istio-system", namespace)
	}
	config = rest.CopyConfig(config)
	config.Timeout, config.QPS = timeout, -1
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return &Source{cluster: newCluster(core, namespace)}, nil
}

// Covers reports whether a change is of a Rollout that has a VirtualService.
func (s *Source) Covers(change traffic.Change) bool {
	return slices.ContainsFunc(change.Routes, isVirtualService)
}

func isVirtualService(guard patch.Guard) bool { return guard.Object.Kind == virtualService }

// Signs asks each istiod once for all the changes. It is not safe for concurrent use.
func (s *Source) Signs(ctx context.Context, changes []traffic.Change) (signs []traffic.Sign) {
	servers, missing := s.discover(ctx)
	polls := make([]poll, len(servers))
	var group sync.WaitGroup
	for i, server := range servers {
		group.Go(func() { polls[i] = server.poll(ctx, changes) })
	}
	group.Wait()
	var connected []proxy
	for _, p := range polls {
		missing, connected = cmp.Or(missing, p.missing), append(connected, p.proxies...)
	}
	limit := traffic.Sign{Arrival: traffic.Pending, Missing: missing}
	if s.roster.add(connected, time.Now()); missing == "" {
		limit = s.roster.limit(ctx, s.cluster)
	}
	for _, change := range changes {
		sign := least([]traffic.Sign{limit, signOf(change, polls)})
		sign.Change = change.ID
		signs = append(signs, sign)
	}
	return signs
}

// signOf returns what all the istiods can vouch for.
func signOf(change traffic.Change, polls []poll) traffic.Sign {
	var signs []traffic.Sign
	for _, p := range polls {
		// One without proxies has nobody to tell, but may get some.
		if sign := p.signs[change.ID]; len(p.proxies) > 0 || sign.Arrival == traffic.Pending {
			signs = append(signs, sign)
		}
	}
	// Nothing is known of another router's proxies.
	if len(signs) == 0 || slices.ContainsFunc(change.Routes, func(guard patch.Guard) bool { return !isVirtualService(guard) }) {
		signs = append(signs, traffic.Sign{})
	}
	return least(signs)
}

// least returns the sign that says least has arrived.
func least(signs []traffic.Sign) traffic.Sign {
	order := []traffic.Arrival{traffic.Pending, "", traffic.Queued, traffic.Arrived}
	return slices.MinFunc(signs, func(a, b traffic.Sign) int { return slices.Index(order, a.Arrival) - slices.Index(order, b.Arrival) })
}

// discover returns the istiods that run, or why there are none.
func (s *Source) discover(ctx context.Context) (servers []*server, missing string) {
	found, missing := s.cluster.istiods(ctx)
	if missing != "" {
		return nil, missing
	}
	known := s.servers
	s.servers = map[string]*server{}
	for _, d := range found {
		server := cmp.Or(known[d.process], &server{})
		server.debugPort = d
		s.servers[d.process], servers = server, append(servers, server)
	}
	return servers, ""
}
