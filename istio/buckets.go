package istio

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// divide returns a route narrowed to each of some buckets. With an obstacle there
// are none, as each would take the users of those before it.
func (s *service) divide(whole routeCopy, buckets []sticky.Bucket) (copies []routeCopy, found obstacle) {
	for _, bucket := range buckets {
		c := whole
		c.bucket, c.matches = &bucket, nil
		for _, match := range whole.matches {
			n := narrowing{narrowed: match}
			n.tests = maps.Clone(n.tests)
			if n.requireHeaders(map[string]traffic.StringMatch{bucket.Header: {Regex: bucket.Regex}}); n.impossible {
				continue
			}
			if found = cmp.Or(n.obstacle, s.overtakes(n.narrowed), s.testedByRoot(bucket.Header)); found != (obstacle{}) {
				return nil, found
			}
			c.matches = append(c.matches, n.narrowed)
		}
		if c.matches != nil {
			copies = append(copies, c)
		}
	}
	return copies, found
}

// testedByRoot returns the obstacle if a route that delegates here tests a header.
// Istio would drop a delegate's route that tests it too, or else the root's test.
func (s *service) testedByRoot(header string) obstacle {
	for _, root := range s.roots {
		for _, entry := range mesh.Matches(root.route) {
			for name := range jsontree.Object(jsontree.Object(entry)["headers"]) {
				if strings.EqualFold(name, header) {
					return obstacle{
						fmt.Sprintf("would test %s as %s does before it delegates, and Istio cannot require both", header, mesh.VirtualService.Ref(root.object)),
						"identify users by something else, or leave that test out",
					}
				}
			}
		}
	}
	return obstacle{}
}

// lacksBuckets reports whether some buckets of a VirtualService, or their mark, are
// missing. One that is out of date may have another share, so closing it is for
// the rule to admit: see [VirtualServices.CompareManaged].
func (r *VirtualServices) lacksBuckets(service int) bool {
	if r.config.StickyBy == (router.Identifier{}) {
		return false
	}
	s, wanted, inPlace := &r.services[service], 0, 0
	for _, from := range r.sources(service) {
		copies, _ := r.copies(from, nil) // CheckUpdate reports what is left out
		wanted, inPlace = wanted+len(copies), inPlace+r.countInPlace(from.site, copies)
	}
	unmarked := wanted > 0 && !slices.Contains(s.added.Routes, sticky.RouteName(r.config.Owner))
	return inPlace == len(s.buckets) && (inPlace < wanted || unmarked)
}
