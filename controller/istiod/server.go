package istiod

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// server is one istiod, and how far each change has come there.
type server struct {
	debugPort
	changes map[string]follower
}

// follower follows a change that istiod has read.
type follower interface {
	sign(pages *pages) traffic.Sign
}

// poll is what one istiod says at one time.
type poll struct {
	// missing, if set, says why it says nothing.
	missing string
	proxies []proxy
	signs   map[string]traffic.Sign
}

// pages are one istiod's, each read at most once for all the changes of a poll.
type pages struct {
	server  string
	proxies []proxy
	configs func() ([]config, error)
	shards  func() (shards, error)
	dump    func(proxyID string) (configDump, error)
	scope   func(proxyID string) (sidecarScope, error)
}

func (s *server) poll(ctx context.Context, changes []traffic.Change) poll {
	proxies, err := get[[]proxy](ctx, &s.debugPort, "syncz", "")
	if refused, ok := errors.AsType[refusedError](err); ok {
		return poll{missing: s.name + " " + refused.Error()}
	} else if err != nil {
		return poll{missing: failure(ctx, s.name+" does not answer", err)}
	}
	// A ztunnel has no routes.
	proxies = slices.DeleteFunc(proxies, func(p proxy) bool { _, ok := p.Resources[clusters]; return !ok && p.Resources[routes].Sent == 0 })
	pages := &pages{
		server: s.name, proxies: proxies,
		configs: sync.OnceValues(func() ([]config, error) { return get[[]config](ctx, &s.debugPort, "configz", "") }),
		shards:  sync.OnceValues(func() (shards, error) { return get[shards](ctx, &s.debugPort, "endpointShardz", "") }),
		dump:    oncePerProxy[configDump](ctx, &s.debugPort, "config_dump"),
		scope:   oncePerProxy[sidecarScope](ctx, &s.debugPort, "sidecarz"),
	}
	known, signs := s.changes, map[string]traffic.Sign{}
	s.changes = map[string]follower{}
	for _, change := range changes {
		f := known[change.ID]
		if f == nil {
			if f, signs[change.ID] = follow(&change, pages); f == nil {
				continue
			}
		}
		s.changes[change.ID], signs[change.ID] = f, f.sign(pages)
	}
	return poll{proxies: proxies, signs: signs}
}

// maxDumpsPerPoll bounds the work that one poll causes istiod.
const maxDumpsPerPoll = 4

var errNoMoreDumps = errors.New("this poll has read enough dumps")

func oncePerProxy[T any](ctx context.Context, d *debugPort, page string) func(string) (T, error) {
	read := map[string]func() (T, error){}
	return func(proxyID string) (none T, _ error) {
		if read[proxyID] == nil {
			if len(read) == maxDumpsPerPoll {
				return none, errNoMoreDumps
			}
			read[proxyID] = sync.OnceValues(func() (T, error) { return get[T](ctx, d, page, proxyID) })
		}
		return read[proxyID]()
	}
}

// follow returns what follows a change from here on or, while istiod has yet to read its objects, a sign.
func follow(change *traffic.Change, pages *pages) (follower, traffic.Sign) {
	configs, err := pages.configs()
	if err != nil {
		return all{}, traffic.Sign{}
	}
	objects := slices.DeleteFunc(slices.Clone(change.Routes), func(guard patch.Guard) bool { return !isVirtualService(guard) })
	if change.Lane.Subset != "" {
		objects = []patch.Guard{change.Object}
	}
	var read []*config
	for _, object := range objects {
		i := slices.IndexFunc(configs, func(c config) bool {
			return c.Kind == object.Object.Kind && c.Metadata.Namespace == object.Object.Namespace && c.Metadata.Name == object.Object.Name
		})
		if i < 0 {
			return all{}, traffic.Sign{} // It may be another revision's, or outside this istiod's namespaces.
		}
		if isOlder(configs[i].Metadata.ResourceVersion, object.ResourceVersion) {
			return nil, traffic.Sign{Arrival: traffic.Pending, Missing: pages.server + " has not read " + object.Object.String() + " as it now is"}
		}
		read = append(read, &configs[i])
	}
	switch {
	case change.Lane.Subset != "":
		return subsetTrace(read[0], change.Lane.Subset), traffic.Sign{}
	case change.Kind != traffic.OfRoutes:
		return newEndpointChange(change, read), traffic.Sign{}
	}
	var traces all
	for _, c := range read {
		traces = append(traces, routesTrace(c))
	}
	return traces, traffic.Sign{}
}

// isOlder compares two resourceVersions of one object.
func isOlder(a, b string) bool {
	x, errA := strconv.ParseUint(a, 10, 64)
	y, errB := strconv.ParseUint(b, 10, 64)
	return errA == nil && errB == nil && x < y
}

// all follows a change of several objects. With none, it can tell nothing.
type all []follower

func (followers all) sign(pages *pages) traffic.Sign {
	if len(followers) == 0 {
		return traffic.Sign{}
	}
	signs := make([]traffic.Sign, len(followers))
	for i, f := range followers {
		signs[i] = f.sign(pages)
	}
	return least(signs)
}
