package istiod

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// debugPort is one istiod's.
type debugPort struct {
	name, process  string
	address, token string
	client         *http.Client
}

// refusedError is an answer other than 200.
type refusedError struct{ page, status string }

func (e refusedError) Error() string { return "answers /debug/" + e.page + " with " + e.status }

// get reads a page, which is about one proxy if that is named.
func get[T any](ctx context.Context, d *debugPort, page, proxyID string) (value T, err error) {
	address := url.URL{Scheme: "http", Host: d.address, Path: "/debug/" + page}
	if proxyID != "" {
		// istiod takes the first connection whose ID, "POD.NAMESPACE-NUMBER", contains this.
		address.RawQuery = url.Values{"proxyID": {proxyID + "-"}}.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return value, err
	}
	request.Header.Set("Authorization", "Bearer "+d.token)
	response, err := d.client.Do(request)
	if err != nil {
		return value, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return value, refusedError{page, fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode))}
	}
	return value, json.NewDecoder(response.Body).Decode(&value)
}

// The kinds of xDS resource that decide where a request goes.
const (
	clusters  = "type.googleapis.com/envoy.config.cluster.v3.Cluster"
	endpoints = "type.googleapis.com/envoy.config.endpoint.v3.ClusterLoadAssignment"
	listeners = "type.googleapis.com/envoy.config.listener.v3.Listener"
	routes    = "type.googleapis.com/envoy.config.route.v3.RouteConfiguration"
)

// proxy is an item of syncz.
type proxy struct {
	ID        string `json:"proxy"`
	Resources map[string]struct {
		Sent, Acked push
		LastError   string
	}
}

// lastSent returns the latest push of which anything was sent to the proxy.
func (p *proxy) lastSent() (last push) {
	for _, resource := range p.Resources {
		last = max(last, resource.Sent)
	}
	return last
}

// push counts one istiod's pushes. It is 0 if it is not known.
type push int64

// pushVersion matches TIME/COUNTER, which in a nonce is followed by a UUID.
var pushVersion = regexp.MustCompile(`/(\d{1,18})(?:[0-9a-f]{8}-[0-9a-f-]{27})?$`)

func (p *push) UnmarshalText(text []byte) error {
	if match := pushVersion.FindSubmatch(text); match != nil {
		n, err := strconv.ParseInt(string(match[1]), 10, 64)
		*p = push(n)
		return err
	}
	return nil
}

// config is an item of configz: an object that istiod has read, and may not have pushed.
type config struct {
	Kind     string
	Metadata metav1.ObjectMeta
	Spec     json.RawMessage
}

// printable bounds a text that a proxy has chosen.
func printable(text string) string { return fmt.Sprintf("%.200q", text) }
