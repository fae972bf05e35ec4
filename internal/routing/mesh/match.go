package mesh

import (
	"slices"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
)

// Matches returns the entries of a route's match. A route without one has a
// single entry, nil, which tests nothing.
func Matches(route jsontree.Tree) []any {
	if entries := jsontree.List(route["match"]); len(entries) > 0 {
		return entries
	}
	return []any{nil}
}

// CatchesAll reports whether an entry of a match takes every request. Its port,
// gateways and source do not count: they only say where the entry is used.
func CatchesAll(entry jsontree.Tree) bool {
	if uri := jsontree.Object(entry["uri"]); len(uri) > 0 && jsontree.Text(uri["prefix"]) != "/" && jsontree.Text(uri["regex"]) != ".*" {
		return false
	}
	for _, test := range [...]string{"headers", "withoutHeaders", "method", "authority", "scheme", "queryParams"} {
		if len(jsontree.Object(entry[test])) > 0 {
			return false
		}
	}
	return len(jsontree.List(entry["sniHosts"]))+len(jsontree.List(entry["destinationSubnets"])) == 0
}

func messageCatchesAll(entry *networking.HTTPMatchRequest) bool {
	uri := entry.GetUri()
	return (uri.GetMatchType() == nil || uri.GetPrefix() == "/" || uri.GetRegex() == ".*") &&
		len(entry.GetHeaders())+len(entry.GetWithoutHeaders())+len(entry.GetQueryParams()) == 0 &&
		entry.GetMethod().GetMatchType() == nil && entry.GetAuthority().GetMatchType() == nil && entry.GetScheme().GetMatchType() == nil
}

// HasCatchAll reports whether [CatchesAll] holds for an entry of a route's match.
func (s Section) HasCatchAll(i int) bool {
	switch {
	case s.message == nil:
		entries := jsontree.List(jsontree.Object(s.list[i])["match"])
		return len(entries) == 0 || slices.ContainsFunc(entries, func(entry any) bool { return CatchesAll(jsontree.Object(entry)) })
	case s.protocol == HTTP:
		entries := s.message.GetHttp()[i].GetMatch()
		return len(entries) == 0 || slices.ContainsFunc(entries, messageCatchesAll)
	case s.protocol == TCP:
		entries := s.message.GetTcp()[i].GetMatch()
		return len(entries) == 0 || slices.ContainsFunc(entries, func(entry *networking.L4MatchAttributes) bool { return len(entry.GetDestinationSubnets()) == 0 })
	}
	return false // a TLS route has to name its hosts
}
