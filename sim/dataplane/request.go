// Package dataplane follows requests through VirtualServices, Ingresses, Gateway
// API's routes, DestinationRules and Services to the pods that answer them. It knows how
// proxies read those objects, and nothing of how a rollout is planned.
package dataplane

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/sim/object"
)

// The protocols of a [Request].
const (
	HTTP = "http"
	TCP  = "tcp"
	TLS  = "tls"
)

// Request is one kind of request. Unset fields mean GET / in the router's
// first protocol.
type Request struct {
	Router   object.Key        `json:"-"`
	Protocol string            `json:"protocol,omitzero"`
	Host     string            `json:"host,omitzero"`
	Port     int               `json:"port,omitzero"`
	Method   string            `json:"method,omitzero"`
	Path     string            `json:"path,omitzero"`
	Headers  map[string]string `json:"headers,omitzero"`

	origin origin
	// beside is set for a probe of a canary Ingress's path, which stays one when that is gone.
	beside *canaryIngress
}

// origin is what an Istio match can ask about a request's sender.
type origin struct {
	gateway, namespace, scheme string
	labels                     map[string]string
}

func (r *Request) method() string { return cmp.Or(r.Method, "GET") }

func (r *Request) path() string {
	path, _, _ := strings.Cut(r.Path, "?")
	return cmp.Or(path, "/")
}

func (r *Request) parameter(name string) (string, bool) {
	_, query, _ := strings.Cut(r.Path, "?")
	values, _ := url.ParseQuery(query) // a malformed parameter is an absent one
	return values.Get(name), values.Has(name)
}

func (r *Request) header(name string) (string, bool) {
	for have, value := range r.Headers {
		if strings.EqualFold(have, name) {
			return value, true
		}
	}
	return "", false
}

func (r *Request) String() string {
	text := r.method() + " " + r.Host + cmp.Or(r.Path, "/")
	if r.Protocol == TCP || r.Protocol == TLS {
		text = strings.TrimSpace(r.Protocol + " " + r.Host)
	}
	if r.Port != 0 {
		text += " port " + strconv.Itoa(r.Port)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		text += " " + name + "=" + r.Headers[name]
	}
	if r.Router.Name != "" {
		text += " via " + r.Router.String()
	}
	return text
}
