package judge

import (
	"slices"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// flow is where some requests ended before a write, and where they end after.
type flow struct {
	// request is nil for the pool of a Rollout without a router.
	request       *dataplane.Request
	before, after dataplane.Outcome
	// steered flows take a route whose weights the Rollout sets.
	steered bool
	// entry marks the default request.
	entry bool
	// stickyBy is set for the users who send the request with that identifier. If it is
	// the one in force, was and is have each of them.
	stickyBy string
	was, is  *crowd
}

func (f *flow) String() string {
	if f.request == nil {
		return "all requests"
	}
	if f.stickyBy != "" {
		return f.request.String() + " with " + f.stickyBy
	}
	return f.request.String()
}

// flows sends a request down every route that exists on either side of a write.
func (t *trial) flows(c *change) []flow {
	var flows []flow
	seen := map[[2]*dataplane.Route]bool{}
	send := func(request *dataplane.Request, entry bool) {
		was, is := c.before.Routing.Route(request), c.after.Routing.Route(request)
		if len(request.Headers) > 0 && (t.app.Divides(was) || t.app.Divides(is)) {
			return // one user's, who is judged among the others
		}
		if slices.Contains(t.Unseen, request.Router) && !t.app.Steers(was) && !t.app.Steers(is) {
			return // no guard can tell of an object that nothing names
		}
		if pair := [2]*dataplane.Route{was, is}; !seen[pair] {
			seen[pair] = true
			f := flow{request: request, before: c.before.Follow(was), after: c.after.Follow(is), steered: t.app.Steers(was) && t.app.Steers(is), entry: entry}
			flows = append(append(flows, f), t.usersFlows(c, f)...)
		}
	}
	send(&dataplane.Request{Router: t.app.Entry(c.after.Routing)}, true)
	probe := func(router *dataplane.RouteTable) {
		if router != nil {
			for _, request := range router.Probes {
				send(request, false)
			}
		}
	}
	for i := range c.after.Routing {
		probe(c.after.Routing[i].Router)
	}
	probe(c.before.Routing.Part(dataplane.PartID{Key: t.Target}).Router)
	if !t.app.Routed() || t.app.Ever(func(a dataplane.App) bool { return a.BlueGreen != nil }) {
		for _, service := range t.app.Services(c.after.Routing) {
			if t.After.Get(service) != nil && !t.takesTurns(service) {
				send(&dataplane.Request{Router: service}, false)
			}
		}
	}
	if !t.app.Routed() {
		flows = append(flows, flow{before: t.app.Pool(c.before), after: t.app.Pool(c.after)})
	}
	return flows
}

// takesTurns reports whether a Service is one of a pingPong pair, or was. Only their
// routes say which of the two has requests.
func (t *trial) takesTurns(service object.Key) bool {
	return t.app.Ever(func(app dataplane.App) bool {
		pair := app.Canary.PingPong
		return pair != nil && (service.Name == pair.PingService || service.Name == pair.PongService)
	})
}

// sized reports whether spec.replicas says how many pods a flow needs.
func (t *trial) sized(f *flow) bool {
	if !t.app.Routed() {
		return f.request == nil
	}
	// A route that has left the spec and has given its share back is its user's own.
	return f.entry || f.steered && (t.app.AsListed().Steers(f.before.Route) || !t.ofPods() || len(f.before.Legs) > 1)
}

// rescues reports whether fewer of a flow's requests go unanswered, now or once
// the pods that they have been given have registered.
func (f *flow) rescues() bool {
	return f.after.Legs.Unserved() < f.before.Legs.Unserved()-rounding || podless(f.after.Legs) < podless(f.before.Legs)-rounding
}

func podless(legs dataplane.Legs) float64 {
	percent := legs.Unserved()
	for _, leg := range legs {
		if !leg.Answered && len(leg.Pods) > 0 {
			percent -= leg.Percent
		}
	}
	return percent
}

// excuses reports whether a flow's requests are rescued, here or at the proxies
// that are up to date. A lagging one is no reason to leave them unanswered.
func (t *trial) excuses(f *flow) bool {
	return f.rescues() || len(t.rescued) > 0 && t.rescued[f.String()]
}

func rescuedAmong(flows []flow) map[string]bool {
	rescued := map[string]bool{}
	for i := range flows {
		if f := &flows[i]; f.rescues() {
			rescued[f.String()] = true
		}
	}
	return rescued
}

// load is what one version carries in one flow.
type load struct {
	// pod stands for the version.
	pod     *dataplane.Pod
	percent float64
	pods    int
}

// alike says whether two pods are of one version.
type alike func(a, b *dataplane.Pod) bool

func sameSet(a, b *dataplane.Pod) bool {
	return a.Set == b.Set || a.Set != nil && b.Set != nil && a.Set.Key == b.Set.Key
}
func samePool(_, _ *dataplane.Pod) bool { return true }

// loads divides a flow among the versions of the pods that count.
func loads(legs dataplane.Legs, counts func(*dataplane.Pod) bool, same alike) []load {
	var all []load
	reached := map[*dataplane.Pod]bool{}
	for _, leg := range legs {
		for _, pod := range leg.Pods {
			if !counts(pod) {
				continue
			}
			i := slices.IndexFunc(all, func(l load) bool { return same(l.pod, pod) })
			if i < 0 {
				i, all = len(all), append(all, load{pod: pod})
			}
			all[i].percent += leg.Percent / float64(len(leg.Pods))
			if !reached[pod] {
				reached[pod] = true
				all[i].pods++
			}
		}
	}
	return all
}

// loadOf returns the load of a pod's version, which may be none.
func loadOf(all []load, pod *dataplane.Pod, same alike) load {
	if i := slices.IndexFunc(all, func(l load) bool { return same(l.pod, pod) }); i >= 0 {
		return all[i]
	}
	return load{pod: pod}
}

func (l load) needs(replicas int) int { return int(l.percent*float64(replicas)/100 + rounding) }
func (l load) gap(replicas int) int   { return max(0, l.needs(replicas)-l.pods) }
func (l load) perPod() float64        { return l.percent / float64(max(1, l.pods)) }

// leaves reports whether some pods get less of the flow.
func (f *flow) leaves(some func(*dataplane.Pod) bool) bool {
	return f.after.Legs.Share(some) < f.before.Legs.Share(some)-rounding
}
