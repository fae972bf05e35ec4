package istiod

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// mesh is an API server and two istiods. The forms of their answers are those of a real one.
type mesh struct {
	mu sync.Mutex
	// pages are by an istiod's index, a page, and the proxy that it is about.
	pages map[string]string
	// pods are by path.
	pods  map[string]string
	reads map[string]int
}

const (
	oldWeights = `{"name": "outbound|80|stable|web.prod.svc.cluster.local", "weight": 100}`
	newWeights = `{"name": "outbound|80|stable|web.prod.svc.cluster.local", "weight": 80}, {"name": "outbound|80|canary|web.prod.svc.cluster.local", "weight": 20}`
	readyPod   = `{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`
)

func configs(version int) string {
	return fmt.Sprintf(`[{"kind": "VirtualService", "metadata": {"namespace": "prod", "name": "web", "resourceVersion": "%d"}, "spec": {"http": [{"name": "main", "route": [
		{"destination": {"host": "web", "subset": "stable"}, "weight": 80}, {"destination": {"host": "web", "subset": "canary"}, "weight": 20}, {"destination": {"host": "idle"}}]}]}},
		{"kind": "DestinationRule", "metadata": {"namespace": "prod", "name": "web", "resourceVersion": "%[1]d"}, "spec": {"subsets": [{"name": "canary", "labels": {"hash": "new"}}]}}]`, version)
}

// synced is a proxy that was sent one push and has acknowledged another. A UUID may start with digits.
func synced(id string, sent, acked int) string {
	state := fmt.Sprintf(`{"sent": "2030-01-01T00:00:00Z/%[1]d%[3]s", "acked": "2030-01-01T00:00:00Z/%[2]d%[3]s"}`, sent, acked, "12345678-1234-4234-8234-123456789012")
	return fmt.Sprintf(`{"proxy": %q, "resources": {%q: %s, %q: %[3]s}}`, id, routes, state, clusters)
}

func list(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

func dump(push int, service, weights string) string {
	return fmt.Sprintf(`{"configs": [{}, {"versionInfo": "2030-01-01T00:00:00Z/%d"}, {"dynamicRouteConfigs": [{"routeConfig": {"virtualHosts": [{"routes": [{"name": "main",
		"metadata": {"filterMetadata": {"istio": {"config": "/apis/networking.istio.io/v1/namespaces/prod/virtual-service/%s"}}},
		"route": {"weightedClusters": {"clusters": [%s]}}}]}]}}]}]}`, push, service, weights)
}

func scope(push int, hash string) string {
	return fmt.Sprintf(`{"version": "2030-01-01T00:00:00Z/%d", "destinationRules": {"web.prod.svc.cluster.local": [
		{"from": [{"Namespace": "prod", "Name": "web"}], "rule": {"Spec": {"subsets": [{"name": "canary", "labels": {"hash": %q}}]}}}]}}`, push, hash)
}

func shardsOf(namespace string, hashes ...string) string {
	for i, hash := range hashes {
		hashes[i] = fmt.Sprintf(`{"Labels": {"hash": %q}, "HealthStatus": 1}`, hash)
	}
	return fmt.Sprintf(`{"web.%s.svc.cluster.local": {%[1]q: {"Shards": {"Kubernetes/Kubernetes": %s}}}}`, namespace, list(hashes...))
}

// start returns a mesh in which everything has arrived, but for what the edits say.
func start(t *testing.T, edits map[string]string) (*mesh, *Source) {
	t.Helper()
	m := &mesh{pods: map[string]string{}, reads: map[string]int{}, pages: map[string]string{
		"0 syncz": list(synced("a.prod", 7, 7)), "0 config_dump a.prod": dump(7, "web", newWeights), "0 sidecarz a.prod": scope(7, "new"),
		"1 syncz": list(synced("b.prod", 3, 3)), "1 config_dump b.prod": dump(3, "web", newWeights), "1 sidecarz b.prod": scope(3, "new"),
		"0 configz": configs(10), "1 configz": configs(11), "0 endpointShardz": shardsOf("prod", "new"), "1 endpointShardz": shardsOf("prod", "new"),
	}}
	m.edit(edits)
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	source, err := New(&rest.Config{Host: server.URL, ContentConfig: rest.ContentConfig{ContentType: "application/json"}}, "istio-system")
	if err != nil {
		t.Fatal(err)
	}
	// Both pods' addresses lead to the one listener.
	source.cluster.client.Transport = &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}}
	return m, source
}

func (m *mesh) edit(pages map[string]string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for name, text := range pages {
		m.pages[name] = text
	}
}

func (m *mesh) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	const pod = `{"metadata": {"name": "istiod-%d", "uid": "%[1]d"}, "status": {"podIP": "127.0.0.1%[1]d", "containerStatuses": [{"state": {"running": {}}}]}}`
	answer := m.pods[r.URL.Path]
	switch page, isDebug := strings.CutPrefix(r.URL.Path, "/debug/"); {
	case r.URL.Path == "/api/v1/namespaces/istio-system/pods":
		answer = cmp.Or(m.pages["pods"], `{"items": `+list(fmt.Sprintf(pod, 0), fmt.Sprintf(pod, 1))+"}")
	case r.URL.Path == "/api/v1/namespaces/istio-system/serviceaccounts/trafficshift-istiod/token":
		answer = cmp.Or(m.pages["token"], `{"status": {"token": "secret"}}`)
	case isDebug && r.Header.Get("Authorization") == "Bearer secret":
		name := strings.TrimRight(r.Host[len("127.0.0.1"):][:1]+" "+page+" "+r.URL.Query().Get("proxyID"), " -")
		answer = m.pages[name]
		m.reads[name]++
	}
	switch answer {
	case "":
		w.WriteHeader(http.StatusNotFound)
	case "forbidden":
		w.WriteHeader(http.StatusForbidden)
	default:
		fmt.Fprint(w, answer)
	}
}

func guard(kind string) patch.Guard {
	return patch.Guard{Object: patch.Ref{Kind: kind, Namespace: "prod", Name: "web"}, ResourceVersion: "10"}
}

var (
	routed     = []patch.Guard{guard(virtualService)}
	ofRoutes   = traffic.Change{ID: "routes", Kind: traffic.OfRoutes, Routes: routed}
	ofSubset   = traffic.Change{ID: "subset", Kind: traffic.OfLane, Lane: traffic.LaneID{Subset: "canary"}, Object: guard(destinationRule), Hash: "new", Routes: routed}
	ofSelector = traffic.Change{ID: "selector", Kind: traffic.OfLane, Lane: traffic.LaneID{Service: "web"}, Object: guard("Service"), Hash: "new", Routes: routed}
	ofPods     = traffic.Change{ID: "pods", Kind: traffic.OfPods, Object: guard("ReplicaSet"), Hash: "new", Routes: routed}
)

// expect polls twice, lets the margin pass, and polls again.
func expect(t *testing.T, source *Source, change traffic.Change, arrival traffic.Arrival, missing string) {
	t.Helper()
	for range 2 {
		source.Signs(t.Context(), []traffic.Change{change})
	}
	time.Sleep(margin)
	if sign := source.Signs(t.Context(), []traffic.Change{change})[0]; sign.Change != change.ID || sign.Arrival != arrival || !strings.Contains(sign.Missing, missing) {
		t.Errorf("got %+v, want %q with %q", sign, arrival, missing)
	}
}

func TestSigns(t *testing.T) {
	type pages = map[string]string
	twoRouters := ofRoutes
	twoRouters.Routes = []patch.Guard{guard(virtualService), guard("Ingress")}
	unconcerned := func(push int) pages {
		return pages{"1 syncz": list(synced("b.prod", 3, 3), synced("c.prod", 1, 1)), "1 config_dump c.prod": dump(push, "other", oldWeights)}
	}
	// open has a second proxy, which has the routes of a VirtualService.
	open := func(proxy, service string) pages {
		return pages{"0 syncz": list(synced("a.prod", 7, 7), proxy), "0 config_dump c.prod": dump(7, service, newWeights)}
	}
	refused := func(sent int) string {
		return strings.ReplaceAll(synced("c.prod", sent, 2), `"acked"`, `"lastError": "bad route", "acked"`)
	}
	const lostNode = `{"items": [{"metadata": {"name": "istiod-0"}, "status": {"podIP": "127.0.0.10", "containerStatuses": [{"state": {"running": {}}}]}},
		{"metadata": {"name": "istiod-1", "uid": "1", "deletionTimestamp": "2020-01-01T00:00:00Z"}, "status": {"podIP": "127.0.0.11", "containerStatuses": [{"state": {"running": {}}}]}}]}`
	twoClusters := strings.Replace(shardsOf("prod", "old"), `"Shards": {`, `"Shards": {"Kubernetes/other": [{"Labels": {"hash": "new"}, "HealthStatus": 1}], `, 1)
	var group sync.WaitGroup
	defer group.Wait()
	for name, test := range map[string]struct {
		change  traffic.Change
		edits   pages
		arrival traffic.Arrival
		missing string
	}{
		"routes":                         {ofRoutes, nil, traffic.Arrived, ""},
		"in sync before the push":        {ofRoutes, pages{"1 config_dump b.prod": dump(3, "web", oldWeights)}, "", ""},
		"not read":                       {ofRoutes, pages{"1 configz": configs(9)}, traffic.Pending, "istiod-1 has not read VirtualService prod/web"},
		"another revision's":             {ofRoutes, pages{"1 configz": "[]"}, "", ""},
		"not acknowledged":               {ofRoutes, open(synced("c.prod", 7, 6), "web"), traffic.Pending, `proxy "c.prod" has not acknowledged`},
		"refused":                        {ofRoutes, open(refused(7), "web"), traffic.Pending, `has refused it with "bad route"`},
		"refused in an earlier push":     {ofRoutes, open(refused(6), "web"), traffic.Pending, "has refused"},
		"an earlier push is open":        {ofRoutes, open(synced("c.prod", 6, 2), "web"), "", ""},
		"a stranger refuses":             {ofRoutes, open(refused(7), "other"), traffic.Arrived, ""},
		"an istiod on a lost node":       {ofRoutes, pages{"pods": lostNode, "1 syncz": "["}, traffic.Arrived, ""},
		"clusters differ in a selector":  {ofSelector, pages{"1 endpointShardz": twoClusters}, "", ""},
		"clusters differ in pods":        {ofPods, pages{"1 endpointShardz": twoClusters}, "", ""},
		"only a later push is open":      {ofRoutes, pages{"0 syncz": list(synced("a.prod", 8, 7))}, traffic.Arrived, ""},
		"a proxy was skipped":            {ofRoutes, unconcerned(3), traffic.Arrived, ""},
		"a proxy is in the queue":        {ofRoutes, unconcerned(2), "", ""},
		"an istiod has no proxies":       {ofRoutes, pages{"1 syncz": "[]"}, traffic.Arrived, ""},
		"no istiod has proxies":          {ofRoutes, pages{"0 syncz": "[]", "1 syncz": "[]"}, "", ""},
		"a ztunnel":                      {ofRoutes, pages{"1 syncz": list(synced("b.prod", 3, 3), `{"proxy": "ztunnel.istio-system"}`)}, traffic.Arrived, ""},
		"another router":                 {twoRouters, nil, "", ""},
		"no permission":                  {ofRoutes, pages{"1 syncz": "forbidden"}, traffic.Pending, "istiod-1 answers /debug/syncz with 403 Forbidden"},
		"no answer":                      {ofRoutes, pages{"1 syncz": "["}, traffic.Pending, "istiod-1 does not answer"},
		"no istiod":                      {ofRoutes, pages{"pods": "{}"}, traffic.Pending, "no pod with the label app=istiod runs in namespace istio-system"},
		"no token":                       {ofRoutes, pages{"token": "forbidden"}, traffic.Pending, "istio-system/trafficshift-istiod gives no token (Forbidden)"},
		"no dumps":                       {ofRoutes, pages{"1 config_dump b.prod": "forbidden"}, "", ""},
		"another form of version":        {ofRoutes, pages{"1 config_dump b.prod": strings.Replace(dump(3, "web", newWeights), "Z/3", "Z", 1)}, "", ""},
		"a subset":                       {ofSubset, nil, traffic.Arrived, ""},
		"a subset before the push":       {ofSubset, pages{"0 sidecarz a.prod": scope(7, "old")}, "", ""},
		"a selector":                     {ofSelector, nil, traffic.Queued, ""},
		"a selector with its old pods":   {ofSelector, pages{"1 endpointShardz": shardsOf("prod", "new", "old")}, traffic.Pending, "istiod-1 still has other pods"},
		"a selector with no pods":        {ofSelector, pages{"1 endpointShardz": shardsOf("prod")}, "", ""},
		"a first pod":                    {ofPods, pages{"1 endpointShardz": shardsOf("prod", "new", "old")}, traffic.Queued, ""},
		"a like pod of another tenant's": {ofPods, pages{"1 endpointShardz": shardsOf("staging", "new")}, "", ""},
	} {
		group.Go(func() {
			t.Run(name, func(t *testing.T) {
				_, source := start(t, test.edits)
				expect(t, source, test.change, test.arrival, test.missing)
			})
		})
	}
}

func TestAProxyThatIsGoneCountsWhileItsPodServes(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		pod     string
		goneFor time.Duration
		arrival traffic.Arrival
		missing string
	}{
		"it may reconnect":        {readyPod, 0, "", ""},
		"it has not":              {readyPod, reconnectTime, traffic.Pending, `proxy "c.1.prod" was connected`},
		"its pod is gone":         {"", reconnectTime, traffic.Arrived, ""},
		"its pod has a successor": {`{"metadata": {"creationTimestamp": "2999-01-01T00:00:00Z"}, ` + readyPod[1:], reconnectTime, traffic.Arrived, ""},
		"its pod may not be read": {"forbidden", reconnectTime, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, source := start(t, nil)
			m.pods["/api/v1/namespaces/prod/pods/c.1"] = test.pod
			source.roster.add([]proxy{{ID: "c.1.prod"}}, time.Now().Add(-time.Minute))
			source.roster.add(nil, time.Now().Add(-test.goneFor))
			expect(t, source, ofRoutes, test.arrival, test.missing)
		})
	}
}

func TestAnEarlierVersionWithTheSameRoutesIsNoArrival(t *testing.T) {
	t.Parallel()
	m, source := start(t, nil)
	source.Signs(t.Context(), []traffic.Change{ofRoutes})
	m.edit(map[string]string{"0 syncz": list(synced("a.prod", 8, 8)), "0 config_dump a.prod": dump(8, "web", oldWeights)})
	expect(t, source, ofRoutes, "", "")
}

func TestOnePollServesAllChangesAndRepeatsNoDump(t *testing.T) {
	t.Parallel()
	m, source := start(t, map[string]string{"0 config_dump a.prod": dump(7, "web", oldWeights)})
	again := ofRoutes
	again.ID = "another Rollout's"
	for range 3 {
		source.Signs(t.Context(), []traffic.Change{ofRoutes, again, ofSelector, ofPods})
	}
	for page, want := range map[string]int{"0 syncz": 3, "0 configz": 1, "0 config_dump a.prod": 1, "0 endpointShardz": 1} {
		if m.reads[page] != want {
			t.Errorf("%s was read %d times, want %d", page, m.reads[page], want)
		}
	}
}
