package istiod

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// virtualServiceSpec is what says where requests go.
type virtualServiceSpec struct {
	HTTP []struct {
		Name    string
		Match   []struct{ Name string }
		Route   []weightedDestination
		Mirror  *destination
		Mirrors []weightedDestination
	}
	TCP, TLS []struct{}
}

type weightedDestination struct {
	Destination destination
	Weight      int64
}

type destination struct{ Host, Subset string }

func (d destination) short() string { return d.Subset + "|" + nameOf(d.Host) }

// routesTrace follows a VirtualService. Its witness is a proxy that has all its routes, and no others of it.
func routesTrace(c *config) follower {
	var spec virtualServiceSpec
	// Only HTTP routes say which object they are from.
	if json.Unmarshal(c.Spec, &spec) != nil || len(spec.HTTP) == 0 || len(spec.TCP)+len(spec.TLS) > 0 {
		return all{}
	}
	wanted, source := spec.outline(), "/"+c.Metadata.Namespace+"/virtual-service/"+c.Metadata.Name
	return newTrace(func(pages *pages, proxyID string) (view, error) {
		dump, err := pages.dump(proxyID)
		found := dump.outline(source)
		return view{at: dump.push(), uses: found.Len() > 0, has: found.Equal(wanted)}, err
	}, routes)
}

// outline has a line for each route, that is equal in a VirtualService and at a proxy.
func (spec *virtualServiceSpec) outline() sets.Set[string] {
	lines := sets.New[string]()
	for _, route := range spec.HTTP {
		var weights, mirrors []weightedDestination
		for _, d := range route.Route {
			if d.Weight > 0 || len(route.Route) == 1 {
				weights = append(weights, d)
			}
		}
		if route.Mirror != nil {
			mirrors = append(mirrors, weightedDestination{Destination: *route.Mirror})
		}
		mirrors = append(mirrors, route.Mirrors...)
		if len(route.Match) == 0 {
			lines.Insert(lineOf(route.Name, weights, mirrors))
		}
		for _, match := range route.Match {
			lines.Insert(lineOf(strings.TrimSuffix(route.Name+"."+match.Name, "."), weights, mirrors))
		}
	}
	return lines
}

func lineOf(name string, weights, mirrors []weightedDestination) string {
	var parts []string
	for _, d := range weights {
		if len(weights) == 1 {
			d.Weight = 1
		}
		parts = append(parts, fmt.Sprint(d.Destination.short(), "=", d.Weight))
	}
	for _, d := range mirrors {
		parts = append(parts, d.Destination.short())
	}
	return fmt.Sprintf("%q %q", name, slices.Sorted(slices.Values(parts)))
}

// configDump is what istiod would send to a proxy now.
type configDump struct {
	Configs []struct {
		VersionInfo         push
		DynamicRouteConfigs []struct {
			RouteConfig struct {
				VirtualHosts []struct{ Routes []envoyRoute }
			}
		}
	}
}

type envoyRoute struct {
	Name     string
	Metadata struct {
		FilterMetadata struct{ Istio struct{ Config string } }
	}
	Route struct {
		Cluster          string
		WeightedClusters struct {
			Clusters []struct {
				Name   string
				Weight int64
			}
		}
		RequestMirrorPolicies []struct{ Cluster string }
	}
}

func (d *configDump) push() (at push) {
	for _, c := range d.Configs {
		at = cmp.Or(at, c.VersionInfo)
	}
	return at
}

// outline is that of the routes whose source ends so.
func (d *configDump) outline(source string) sets.Set[string] {
	lines := sets.New[string]()
	for _, c := range d.Configs {
		for _, table := range c.DynamicRouteConfigs {
			for _, host := range table.RouteConfig.VirtualHosts {
				for _, route := range host.Routes {
					if strings.HasSuffix(route.Metadata.FilterMetadata.Istio.Config, source) {
						lines.Insert(route.line())
					}
				}
			}
		}
	}
	return lines
}

func (r *envoyRoute) line() string {
	var weights, mirrors []weightedDestination
	if r.Route.Cluster != "" {
		weights = append(weights, destinationOf(r.Route.Cluster, 1))
	}
	for _, c := range r.Route.WeightedClusters.Clusters {
		weights = append(weights, destinationOf(c.Name, c.Weight))
	}
	for _, m := range r.Route.RequestMirrorPolicies {
		mirrors = append(mirrors, destinationOf(m.Cluster, 0))
	}
	return lineOf(r.Name, weights, mirrors)
}

// destinationOf reads the name of a cluster: "outbound|PORT|SUBSET|HOST".
func destinationOf(cluster string, weight int64) weightedDestination {
	if parts := strings.Split(cluster, "|"); len(parts) == 4 {
		return weightedDestination{destination{Host: parts[3], Subset: parts[2]}, weight}
	}
	return weightedDestination{destination{Host: cluster}, weight}
}
