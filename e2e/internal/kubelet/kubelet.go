// Package kubelet stands in for the scheduler and the kubelet. Each pod is a
// real server on an address of its own, inside this process.
package kubelet

import (
	"context"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/e2e/internal/sandbox"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

const node = "node"

// Kubelet runs every pod of a cluster.
type Kubelet struct {
	cluster   *cluster.Cluster
	services  object.World
	protocol  Protocol
	passGates bool

	mutex  sync.Mutex
	images map[string]scenario.Behaviour

	servers     map[types.UID]*server
	lastAddress netip.Addr
	// written is the resourceVersion of each pod that our last write replaced.
	written map[types.UID]string
}

// New returns a kubelet whose pods listen on the target ports of some Services.
func New(c *cluster.Cluster, protocol Protocol, services object.World, settings scenario.Settings) *Kubelet {
	k := &Kubelet{
		cluster: c, protocol: protocol, services: services, passGates: settings.PassOtherGates, images: map[string]scenario.Behaviour{},
		servers: map[types.UID]*server{}, lastAddress: netip.MustParsePrefix(sandbox.PodNetwork).Addr(), written: map[types.UID]string{},
	}
	k.SetImages(settings.Images)
	return k
}

// SetImages changes how the pods of some images behave, running ones included.
func (k *Kubelet) SetImages(images map[string]scenario.Behaviour) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	maps.Copy(k.images, images)
}

// Run returns when the context ends, or a pod cannot be run.
func (k *Kubelet) Run(ctx context.Context) error {
	// The EndpointSlice controller skips a pod whose Node does not exist.
	if err := k.cluster.Client.Create(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node}}); err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, 25*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		return false, k.sync(ctx, k.cluster.History.World())
	})
}

func (k *Kubelet) sync(ctx context.Context, w object.World) error {
	pods := w.All(object.Pod)
	for uid, s := range k.servers {
		if !slices.ContainsFunc(pods, func(o *object.Object) bool { return o.Meta.UID == uid && !o.Terminating() }) {
			// As on SIGTERM with no preStop hook: proxies have not yet been told.
			s.stop()
			delete(k.servers, uid)
		}
	}
	k.probe(pods)
	for _, o := range pods {
		if k.written[o.Meta.UID] == o.Meta.ResourceVersion {
			continue
		}
		wrote, err := k.syncPod(ctx, w, o)
		if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			return err
		}
		if wrote {
			k.written[o.Meta.UID] = o.Meta.ResourceVersion
		}
	}
	return nil
}

// probe decides which servers are up. Those that are go first, so that under a
// cap they stay up.
func (k *Kubelet) probe(pods object.World) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	running := map[string]int{}
	for _, wasUp := range []bool{true, false} {
		for _, o := range pods {
			s := k.servers[o.Meta.UID]
			if s == nil || s.up.Load() != wasUp {
				continue
			}
			image := object.Image(&object.As[corev1.Pod](o).Spec)
			startup := sim.StartupOf(k.images[image])
			up := running[image] < startup.AtMost && (wasUp || time.Since(s.started) >= startup.After)
			if s.up.Store(up); up {
				running[image]++
			}
		}
	}
}

// syncPod makes the one write that a pod needs next, if it needs any.
func (k *Kubelet) syncPod(ctx context.Context, w object.World, o *object.Object) (wrote bool, err error) {
	api, pod, s := k.cluster.Client, object.As[corev1.Pod](o), k.servers[o.Meta.UID]
	switch {
	case o.Terminating():
		return true, api.Delete(ctx, pod.DeepCopy(), client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})
	case pod.Spec.NodeName == "":
		return true, api.SubResource("binding").Create(ctx, pod.DeepCopy(), &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: corev1.ObjectReference{Name: node}})
	case pod.Spec.NodeName != node:
		return false, nil
	case s == nil:
		return false, k.start(w, o)
	}
	status := statusOf(pod, s.address, s.up.Load(), k.passGates)
	if pod.Status.PodIP != "" && slices.Equal(status.Conditions, pod.Status.Conditions) {
		return false, nil
	}
	pod = pod.DeepCopy()
	pod.Status = status
	return true, api.Status().Update(ctx, pod)
}

func (k *Kubelet) start(w object.World, o *object.Object) error {
	version, known := versionOf(w, o)
	if !known {
		return nil
	}
	k.lastAddress = k.lastAddress.Next()
	s, err := serve(k.protocol, k.lastAddress, portsOf(object.As[corev1.Pod](o), k.services), version)
	if err == nil {
		k.servers[o.Meta.UID] = s
	}
	return err
}
