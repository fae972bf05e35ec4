package rollout

import (
	"math"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
)

// revisions is a Rollout's ReplicaSets.
type revisions struct {
	// sets are in order of creation.
	sets []replicaSet
	// current has the spec's template. It is nil until it has been created,
	// but hash and number are known before.
	current *replicaSet
	hash    string
	number  int64
	digest  string
	// collided says that the current revision's name or hash is taken.
	collided bool
}

type replicaSet struct {
	*appsv1.ReplicaSet
	hash   string
	number int64
	// pods are read only while something is to be done to them.
	pods []*corev1.Pod
	// readyAtMost bounds the status's counts by the pods during a restart: an
	// evicted pod is gone before the status says so.
	readyAtMost int32
}

func (rs *replicaSet) replicas() int32 {
	if rs == nil {
		return 0
	}
	return replicasets.Replicas(rs.ReplicaSet)
}

func (rs *replicaSet) ready() int32 {
	if rs == nil {
		return 0
	}
	return min(replicasets.Available(rs.ReplicaSet), rs.readyAtMost)
}

// readReplicaSets returns the Rollout's own, and the ownerless ones to adopt.
func (o *observed) readReplicaSets() []replicaSet {
	list := store.List(o.objects, kinds.ReplicaSet, func(rs *appsv1.ReplicaSet) bool {
		if rs.Labels[v1alpha1.HashLabel] == "" || rs.Namespace != o.Namespace {
			return false
		}
		if metav1.GetControllerOfNoCopy(rs) != nil {
			return kinds.Rollout.Controls(o.Rollout, rs)
		}
		if o.selector == nil || o.selector.Size() == 0 || rs.DeletionTimestamp != nil || o.workload != nil && o.workload.object == rs {
			return false
		}
		matches, _ := podtemplate.Selects(o.selector, rs.Labels) // validation reports a bad selector
		return matches
	})
	sets := make([]replicaSet, len(list))
	for i, rs := range list {
		number, _ := strconv.ParseInt(rs.Annotations[v1alpha1.RevisionAnnotation], 10, 32) // none counts as 0
		sets[i] = replicaSet{ReplicaSet: rs, hash: rs.Labels[v1alpha1.HashLabel], number: number, readyAtMost: math.MaxInt32}
	}
	return sets
}

func (r *revisions) find(match func(*replicaSet) bool) *replicaSet {
	for i := range r.sets {
		if match(&r.sets[i]) {
			return &r.sets[i]
		}
	}
	return nil
}

func (r *revisions) byHash(hash string) *replicaSet {
	return r.find(func(rs *replicaSet) bool { return rs.hash == hash })
}

func (o *observed) setName(hash string) string { return o.Name + "-" + hash }

// identifyCurrent finds the ReplicaSet of the spec's template. One that was
// hashed in another way is found by its template, so no pod is replaced.
func (o *observed) identifyCurrent() {
	last := o.byHash(o.Status.CurrentPodHash)
	if last != nil && last.Annotations[checksumAnnotation] == podtemplate.Checksum(o.template) {
		o.current, o.hash = last, last.hash
		return
	}
	encoded := podtemplate.Encode(o.template)
	o.hash, o.digest = encoded.Hash(o.Status.CollisionCount), encoded.Digest()
	byHash := o.byHash(o.hash)
	if byHash != nil && byHash == last && o.hasDigest(byHash) {
		o.current = byHash
		return
	}
	// Of two with one template, changing to the other would start an update.
	for _, rs := range []*replicaSet{last, o.byHash(o.Status.StableRS)} {
		if o.current == nil && rs != nil && o.hasTemplate(rs) {
			o.current = rs
		}
	}
	if o.current == nil && byHash != nil && o.hasDigest(byHash) {
		o.current = byHash
	}
	if o.current == nil {
		o.current = o.byHash(encoded.V18().Hash(o.Status.CollisionCount))
	}
	if o.current == nil {
		o.current = o.find(o.hasTemplate)
	}
	if o.current != nil {
		o.hash = o.current.hash
		return
	}
	o.collided = byHash != nil || o.objects.Object(kinds.ReplicaSet, o.Namespace, o.setName(o.hash)) != nil
}

// hasDigest is false only for a ReplicaSet that is known to have been made from
// another template. Its own template cannot tell: webhooks may have changed it.
func (o *observed) hasDigest(rs *replicaSet) bool {
	digest := rs.Annotations[digestAnnotation]
	return digest == "" || digest == o.digest
}

// numberCurrent makes the current revision the highest.
func (r *revisions) numberCurrent() {
	for i := range r.sets {
		if rs := &r.sets[i]; rs == r.current {
			r.number = max(r.number, rs.number)
		} else {
			r.number = max(r.number, rs.number+1)
		}
	}
	r.number = max(r.number, 1)
}

func (r *revisions) numberOf(rs *replicaSet) int64 {
	if rs == r.current {
		return r.number
	}
	return rs.number
}

func (r *revisions) nameOf(rs *replicaSet) string {
	return "revision " + strconv.FormatInt(r.numberOf(rs), 10)
}

// missingHashes returns the hashes that matter and have no ReplicaSet.
func (o *observed) missingHashes() []string {
	return slices.DeleteFunc([]string{o.hash, o.Status.StableRS, o.Status.CurrentPodHash}, func(hash string) bool {
		return hash == "" || o.byHash(hash) != nil
	})
}

// revisionGuards covers every ReplicaSet, because a stale cache may show no
// pods for one that an earlier plan has grown.
func (o *observed) revisionGuards() (guards []patch.Guard) {
	for _, rs := range o.sets {
		guards = append(guards, kinds.ReplicaSet.Guard(rs))
	}
	for _, hash := range o.missingHashes() {
		if name := o.setName(hash); o.objects.Object(kinds.ReplicaSet, o.Namespace, name) == nil {
			guards = append(guards, patch.Guard{Object: kinds.ReplicaSet.Named(o.Namespace, name)})
		}
	}
	if w := o.workload; w != nil {
		guards = append(guards, w.kind.Guard(w.object))
		for _, rs := range w.sets {
			guards = append(guards, kinds.ReplicaSet.Guard(rs))
		}
	}
	return guards
}
