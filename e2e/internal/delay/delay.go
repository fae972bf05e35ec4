// Package delay measures how long a write takes to reach a client of Istio.
package delay

import (
	"bytes"
	"context"
	_ "embed" // for the manifests
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	discoveryclient "k8s.io/client-go/kubernetes/typed/discovery/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/controller/istiod"
	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/e2e/internal/istio"
	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/traffic"
)

//go:embed manifests.yaml
var manifests []byte

const manager = "e2e"

// change is a kind of write that the planner makes, and waits a settle time for.
type change struct {
	name string
	// path is that of the requests which the change moves.
	path   string
	target object.Key
	// lane is the one that it changes, if any.
	lane traffic.LaneID
	// patch returns the JSON patch that gives a version all those requests.
	patch func(version string) string
}

func key(kind, name string) object.Key {
	return object.Key{Kind: kind, Namespace: metav1.NamespaceDefault, Name: name}
}

func replace(path string) func(string) string {
	return func(value string) string { return fmt.Sprintf(`[{"op":"replace","path":%q,"value":%q}]`, path, value) }
}

var routes = key(object.VirtualService, "web")

var changes = []change{
	{"weights of a VirtualService", "/weights", routes, traffic.LaneID{}, func(version string) string {
		weight := map[string]int{version: 100}
		return fmt.Sprintf(`[{"op":"add","path":"/spec/http/0/route/0/weight","value":%d},{"op":"add","path":"/spec/http/0/route/1/weight","value":%d}]`, weight["a"], weight["b"])
	}},
	{"labels of a subset", "/subset", key(object.DestinationRule, "web"), traffic.LaneID{Subset: "moving"}, replace("/spec/subsets/0/labels/version")},
	{"selector of a Service", "/selector", key(object.Service, "moving"), traffic.LaneID{Service: "moving"}, replace("/spec/selector/version")},
}

// Result is the delays of one kind of change, shortest first.
type Result struct {
	Change string
	Delays []time.Duration
	// Sign is what istiod said in the end, if it was asked, and SignDelays is when.
	Sign       traffic.Arrival
	SignDelays []time.Duration
	// Strays counts the requests that were sent after a sign of arrival, and went the old way.
	Strays int
}

// Manifests returns the objects that [Measure] creates.
func Manifests() (object.World, error) {
	documents, err := manifest.Read("manifests.yaml", bytes.NewReader(manifests))
	if err != nil {
		return nil, err
	}
	var w object.World
	for _, d := range documents {
		o, err := object.Decode(key(d.Object.GetKind(), d.Object.GetName()), object.Marshal(d.Object.Object), nil)
		if err != nil {
			return nil, err
		}
		w = w.With(o)
	}
	return w, nil
}

// Measure makes each kind of change n times, one at a time. A change follows the
// arrival of the last one closely, which is the worst case in a busy mesh:
// istiod has just pushed, and holds the next push for as long as it may.
func Measure(ctx context.Context, c *cluster.Cluster, mesh *istio.Mesh, manifests object.World, n int) ([]Result, error) {
	for _, o := range manifests {
		if err := c.Write(ctx, manager, patch.Create, o.Key, "", o.JSON()); err != nil {
			return nil, err
		}
	}
	if err := awaitEndpoints(ctx, c, len(manifests.All(object.Pod))); err != nil {
		return nil, err
	}
	var source controller.SignSource
	if mesh.Asked {
		var err error
		if source, err = istiod.New(c.Config, istio.Namespace); err != nil {
			return nil, err
		}
	}
	var results []Result
	for _, change := range changes {
		send, err := mesh.Connect(ctx, manifests, dataplane.Request{Router: routes, Path: change.path})
		if err != nil {
			return nil, err
		}
		stream := load.Start(ctx, send)
		result, err := change.measure(ctx, c, source, stream, n)
		stream.Stop()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", change.name, err)
		}
		results = append(results, result)
	}
	return results, nil
}

// awaitEndpoints keeps a pod's start from being measured as a change's delay. Of two pods
// that turn ready together, one may get into the EndpointSlice a second after the other.
func awaitEndpoints(ctx context.Context, c *cluster.Cluster, pods int) error {
	discovery, err := discoveryclient.NewForConfig(c.Config)
	if err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		list, err := discovery.EndpointSlices(metav1.NamespaceDefault).List(ctx, metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=web"})
		if err != nil {
			return false, err
		}
		ready := 0
		for _, slice := range list.Items {
			for _, endpoint := range slice.Endpoints {
				if ptr.Deref(endpoint.Conditions.Ready, true) {
					ready++
				}
			}
		}
		return ready == pods, nil
	})
}

func (ch change) measure(ctx context.Context, c *cluster.Cluster, source controller.SignSource, stream *load.Stream, n int) (result Result, err error) {
	if _, err := awaitArrival(ctx, stream, time.Now(), "a"); err != nil {
		return result, err
	}
	result.Change = ch.name
	for i := range n {
		time.Sleep(rand.N(100 * time.Millisecond)) // so as not to keep step with anything
		version, before, written := []string{"b", "a"}[i%2], c.History.World().Get(ch.target), time.Now()
		if err := c.Write(ctx, manager, patch.JSONPatch, ch.target, "", []byte(ch.patch(version))); err != nil {
			return result, err
		}
		var signed time.Time
		if source != nil {
			var sign traffic.Sign
			if sign, signed, err = ch.awaitSign(ctx, c, source, before, version); err != nil {
				return result, err
			}
			result.Sign, result.SignDelays = sign.Arrival, append(result.SignDelays, signed.Sub(written))
			time.Sleep(200 * time.Millisecond) // for requests that come after it
		}
		arrived, err := awaitArrival(ctx, stream, written, version)
		if err != nil {
			return result, err
		}
		if result.Delays = append(result.Delays, arrived.Sub(written)); result.Sign == traffic.Arrived {
			result.Strays += strays(stream.Since(signed), version)
		}
	}
	slices.Sort(result.Delays)
	slices.Sort(result.SignDelays)
	return result, nil
}

func awaitArrival(ctx context.Context, stream *load.Stream, since time.Time, version string) (at time.Time, err error) {
	err = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, 2*time.Minute, false, func(context.Context) (arrived bool, _ error) {
		at, arrived = arrival(stream.Since(since), version)
		return arrived, nil
	})
	if err != nil {
		return at, fmt.Errorf("the requests did not move to version %s: %w", version, err)
	}
	return at, nil
}

// arrival returns when the first request was sent of those, at the end, that a
// version answered without a break. It takes 20 to be sure.
func arrival(samples load.Samples, version string) (at time.Time, arrived bool) {
	first := len(samples)
	for first > 0 && samples[first-1].Err == nil && samples[first-1].Version == version {
		first--
	}
	if len(samples)-first < 20 {
		return at, false
	}
	return samples[first].Sent, true
}
