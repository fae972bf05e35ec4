// Package kube simulates Kubernetes in virtual time: an API server, the
// controllers of ReplicaSets, Deployments, disruption budgets and quotas, garbage
// collection, the kubelet, and the AWS load balancer controller's readiness gates.
package kube

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/trafficshift/trafficshift/sim/object"
)

// MaxPods is the number of pods that a cluster can hold.
const MaxPods = 5000

// ErrTooManyPods means that the ReplicaSets ask for more than [MaxPods].
var ErrTooManyPods = fmt.Errorf("a simulation holds at most %d pods; lower the replica counts", MaxPods)

// Cluster is a whole cluster. A copy of the struct is an independent cluster,
// provided that Images is replaced and never changed.
type Cluster struct {
	Now   time.Time
	World object.World
	// Images says how pods start. Those of an image not listed take a second.
	Images map[string]Startup
	// PassOtherGates turns true the readiness gates that are not an ALB's.
	PassOtherGates bool
	// CountTerminating sets status.terminatingReplicas, which Kubernetes 1.37
	// does by default and 1.34 does not.
	CountTerminating bool
	// Proxy, if set, is that of a router which a test has plugged in.
	Proxy *object.Proxy
	// OwnKind, if set, takes the place of Rollouts.
	OwnKind *object.OwnKind
	// FrozenUntil is when the proxies' control plane runs again.
	FrozenUntil time.Time

	version int64
	due     time.Time
}

// Sync runs the built-in controllers until they have nothing left to do now,
// and reports whether they changed anything. Until it is called, statuses and
// pods lag behind the specs.
func (c *Cluster) Sync() (bool, error) {
	start := c.version
	// Pods that start at once let a Deployment roll a pod or two in each round.
	for range 4 * MaxPods {
		before := c.version
		c.due = time.Time{}
		c.collectGarbage()
		for _, deployment := range c.World.All(object.Deployment) {
			c.syncDeployment(deployment)
		}
		refusals, err := c.scaleReplicaSets()
		if err != nil {
			return false, err
		}
		c.runPods()
		c.reportReplicaSets(refusals)
		c.reportBudgets()
		c.reportQuotas()
		if err := c.reportRoutes(); err != nil {
			return false, err
		}
		if c.version == before {
			return c.version != start, nil
		}
	}
	return false, errors.New("the Deployments and ReplicaSets never come to rest")
}

// Due returns when, as of the last Sync, time alone next changes something. It
// is zero if it never does.
func (c *Cluster) Due() time.Time { return c.due }

// reached reports whether t has come and, if not, notes that it will.
func (c *Cluster) reached(t time.Time) bool {
	if !t.After(c.Now) {
		return true
	}
	if c.due.IsZero() || t.Before(c.due) {
		c.due = t
	}
	return false
}

func (c *Cluster) store(o *object.Object) {
	c.Proxy.Claim(o)
	c.version++
	o.Meta.ResourceVersion = strconv.FormatInt(c.version, 10)
	c.World = c.World.With(o)
}

func (c *Cluster) add(o *object.Object) {
	o.Meta.UID = types.UID("uid-" + strconv.FormatInt(c.version+1, 10))
	o.Meta.CreationTimestamp = metav1.NewTime(c.Now)
	o.Meta.DeletionTimestamp, o.Meta.DeletionGracePeriodSeconds = nil, nil
	o.Meta.Generation = 0
	if o.Kind != object.Service {
		o.Meta.Generation = 1
	}
	c.store(o)
}

func (c *Cluster) remove(key object.Key) {
	c.version++
	c.World = c.World.Without(key)
}
