package main

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/analysis"
)

// Each benchmark starts a control plane and takes minutes: use -benchtime=1x.
// They need Linux, for the peak memory of a process.

const (
	fleetSize    = 1000
	fleetUpdated = 100
	fleetSlow    = 16
	slowCreation = 30 * time.Second
	abortEvery   = 100 * time.Millisecond
	restTime     = 30 * time.Second
)

// fleet is Istio canaries of one pod, each in a namespace of its own.
type fleet struct {
	users []user
	// slow makes each creation of a ReplicaSet slow, and held counts those.
	slow atomic.Bool
	held atomic.Int64
	// routed has, by namespace, a channel for the time of the next answered write
	// to its VirtualService.
	routed sync.Map
}

func BenchmarkFleet(b *testing.B) {
	for b.Loop() {
		c := startCluster(b)
		c.installIstio(b)
		f := newFleet(b, c)
		p, address := c.startProxy(b, f.serve), freeAddress(b)
		operator := startOperator(b, p.kubeconfig, "--settle=2s", "--metrics-bind-address="+address)
		measure := func(name string, phase func()) {
			cpu, requests := metric(b, address, "process_cpu_seconds_total"), p.requests.Load()
			phase()
			p.awaitQuiet(b)
			b.ReportMetric(metric(b, address, "process_cpu_seconds_total")-cpu, name+"-cpu-s")
			b.ReportMetric(float64(p.requests.Load()-requests), name+"-requests")
		}
		updated, slow := f.users[:fleetUpdated], f.users[fleetUpdated:][:fleetSlow]

		measure("deploy", func() { deploy(f.users) })
		measure("rest", func() { time.Sleep(restTime) })
		measure("update", func() {
			updateImages(updated)
			for _, u := range updated {
				u.awaitPhase(2, "Paused")
			}
		})
		f.slow.Store(true)
		updateImages(slow)
		awaitCount(b, "creations are held", &f.held, fleetSlow)
		measure("abort", func() {
			latencies := f.abort(updated)
			b.ReportMetric(latencies[len(latencies)/2-1].Seconds(), "abort-p50-s")
			b.ReportMetric(latencies[len(latencies)*99/100-1].Seconds(), "abort-p99-s")
			b.ReportMetric(latencies[len(latencies)-1].Seconds(), "abort-max-s")
		})
		b.ReportMetric(operator.peakMiB(b), "peak-MiB")
	}
}

func newFleet(b *testing.B, c *cluster) *fleet {
	f := &fleet{}
	for range fleetSize {
		u := c.newUser(b)
		u.apply("testdata/routes.yaml")
		f.users = append(f.users, u)
	}
	return f
}

func deploy(users []user) {
	for _, u := range users {
		ro := u.read("testdata/subsets.yaml")[0]
		check(u.t, unstructured.SetNestedField(ro.Object, int64(1), "spec", "replicas"))
		u.applyObject(ro)
	}
	for _, u := range users {
		u.awaitPhase(1, "Healthy")
	}
}

func updateImages(users []user) {
	for _, u := range users {
		u.updateImage("rollout/web")
	}
}

// serve is the proxy's fault.
func (f *fleet) serve(w http.ResponseWriter, r *http.Request, server http.Handler) {
	if createsReplicaSet(r) && f.slow.Load() {
		f.held.Add(1)
		select {
		case <-time.After(slowCreation):
		case <-r.Context().Done():
		}
	}
	server.ServeHTTP(w, r)
	if path, ok := strings.CutSuffix(r.URL.Path, "/virtualservices/web"); ok && r.Method == http.MethodPatch {
		if routed, ok := f.routed.LoadAndDelete(path[strings.LastIndex(path, "/")+1:]); ok {
			routed.(chan time.Time) <- time.Now()
		}
	}
}

// abort returns, sorted, the times from sending each abort to the answer to the
// write that takes the canary's traffic.
func (f *fleet) abort(users []user) (latencies []time.Duration) {
	sent, routed := make([]time.Time, len(users)), make([]chan time.Time, len(users))
	for i, u := range users {
		routed[i] = make(chan time.Time, 1)
		f.routed.Store(u.namespace, routed[i])
		sent[i] = time.Now()
		u.abort()
		time.Sleep(time.Until(sent[i].Add(abortEvery)))
	}
	for i, u := range users {
		u.await("vs/web", weights, "100 0")
		latencies = append(latencies, (<-routed[i]).Sub(sent[i]))
	}
	slices.Sort(latencies)
	return latencies
}

// BenchmarkLargeAnswers has 500 measurements get a megabyte each, at once, in 25
// namespaces. Meanwhile updates in others are aborted.
func BenchmarkLargeAnswers(b *testing.B) {
	const namespaces, metrics, aborts = 25, 20, 10
	answer := "[" + strings.Repeat(`{"a":1},`, 125_000) + "1]"
	for b.Loop() {
		c, f := startCluster(b), &fleet{}
		c.installIstio(b)
		var answered atomic.Int64
		url := serve(b, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, answer)
			answered.Add(1)
		})
		for range namespaces + aborts {
			f.users = append(f.users, c.newUser(b))
		}
		measured, updated := f.users[:namespaces], f.users[namespaces:]
		operator := startOperator(b, c.startProxy(b, f.serve).kubeconfig, "--settle=2s", "--leader-elect", "--leader-election-namespace=trafficshift")
		for _, u := range updated {
			u.apply("testdata/routes.yaml")
		}
		deploy(updated)
		updateImages(updated)
		for _, u := range updated {
			u.awaitPhase(2, "Paused")
		}
		var list []string
		for i := range metrics {
			list = append(list, fmt.Sprintf(`{name: m%d, successCondition: "len(result) > 1", provider: {web: {url: %q}}}`, i, url))
		}
		start := time.Now()
		for _, u := range measured {
			u.applySpec("AnalysisRun", "large", analysis.InstanceID(""), "{metrics: ["+strings.Join(list, ", ")+"]}")
		}
		b.ReportMetric(slices.Max(f.abort(updated)).Seconds(), "abort-max-s")
		if answered.Load() == namespaces*metrics {
			b.Error("the measurements ended before the aborts did")
		}
		// An operator that loses its Lease ends, and its runs do not.
		for _, u := range measured {
			u.await("run/large", "{.status.phase} {.status.metricResults[*].error}", "Successful *")
		}
		b.ReportMetric(time.Since(start).Seconds(), "measure-s")
		b.ReportMetric(operator.peakMiB(b), "peak-MiB")
	}
}

func BenchmarkUnrelatedPods(b *testing.B) {
	for b.Loop() {
		c := startCluster(b)
		u := c.newUser(b)
		for range 10_000 {
			u.createUnrelatedPod(strings.Repeat("x", 2<<10))
		}
		operator := startOperator(b, c.kubeconfig)
		u.pauseCanary("testdata/plain.yaml")
		b.ReportMetric(operator.peakMiB(b), "peak-MiB")
	}
}

// BenchmarkUnrelatedWorkloads has 10,000 each of Deployments, ReplicaSets and Services.
func BenchmarkUnrelatedWorkloads(b *testing.B) {
	const namespaces, each = 20, 500
	for b.Loop() {
		c := startCluster(b)
		c.installIstio(b)
		check(b, c.controllerManager.command.Process.Kill()) // It would take minutes over their statuses.
		var creating sync.WaitGroup
		for range namespaces {
			u := c.newUser(b)
			creating.Go(func() {
				for i := range each {
					u.createUnrelatedWorkload(i, strings.Repeat("x", 1<<10))
				}
			})
		}
		creating.Wait()
		address := freeAddress(b)
		operator, u := startOperator(b, c.kubeconfig, "--metrics-bind-address="+address), c.newUser(b)
		u.apply("testdata/routes.yaml", "testdata/deployment.yaml", "testdata/adoption.yaml")
		u.await("rs", "{.items[*].spec.replicas}", "2")
		b.ReportMetric(metric(b, address, "go_gc_heap_live_bytes")/(1<<20), "live-MiB")
		b.ReportMetric(operator.peakMiB(b), "peak-MiB")
	}
}

func (p *process) peakMiB(t testing.TB) float64 {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))
	check(t, err)
	kiB, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	check(t, err)
	return kiB / 1024
}
