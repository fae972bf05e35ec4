// Package record defines all that a controller remembers of a Rollout. It is one
// value, stored in one condition. Upstream's status fields and the marks on the
// ReplicaSets are written from it, and only package recovery reads them back.
//
// rollout/STORED.md describes the stored form, which every later release must read.
package record

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Record is what one plan leaves for the next. Its slices are shared between
// copies, so they are replaced and never modified.
type Record struct {
	// Instance is the instance id of the controller that keeps the record.
	Instance string `json:"instance,omitempty"`

	Accepted `json:"accepted,omitzero"`
	History  `json:"history,omitzero"`
	Update   `json:"update,omitzero"`

	// Replicas is the size that was planned for, which an unset spec.replicas goes on meaning.
	Replicas int32 `json:"replicas,omitempty"`
	// UsesRuns says that an owner of another kind has had an analysis or an experiment.
	UsesRuns bool `json:"usesRuns,omitempty"`
	// Seen is [traffic.Plan.Record]: since when each lane and the routes are as they are.
	Seen string `json:"seen,omitempty"`
	// Retreats has [Retreat.From] of each mark that has been taken in.
	Retreats Names `json:"retreats,omitempty"`
}

// Accepted is what plans run on.
type Accepted struct {
	// Spec is the last valid [Spec], encoded, as it is compared more often than read.
	Spec string `json:"-"`
	// Guessed says that no valid spec has been seen, so Spec may have mistakes.
	Guessed bool `json:"guessed,omitempty"`
	// Restored says that Spec is from a ReplicaSet's mark, so that a later one may have been lost.
	Restored bool `json:"restored,omitempty"`
	// Moving says that an update has begun to move traffic, which is not all back
	// on the stable lane yet.
	Moving bool `json:"moving,omitempty"`
	// Former has left the spec, and is steered until it can be released.
	Former Steered `json:"former,omitzero"`
	// Released has been let go, and is watched until every proxy has its lanes unpinned.
	Released Steered `json:"released,omitzero"`
}

// Release lets go of what has left the spec, but for some that is kept.
func (a *Accepted) Release(kept Steered) {
	services := slices.DeleteFunc(slices.Clone(a.Former.Services), func(s Service) bool { return slices.Contains(kept.Services, s) })
	routers := slices.DeleteFunc(slices.Clone(a.Former.Routers), func(r Router) bool {
		hasOwnLanes := r.Stable == ""
		return !hasOwnLanes || slices.ContainsFunc(kept.Routers, func(other Router) bool { return other.Key == r.Key && bytes.Equal(other.Config, r.Config) })
	})
	a.Former, a.Released.Services, a.Released.Routers = kept, slices.Concat(a.Released.Services, services), slices.Concat(a.Released.Routers, routers)
}

// Steered is some lanes and routers.
type Steered struct {
	Services []Service `json:"services,omitempty"`
	Routers  []Router  `json:"routers,omitempty"`
	// Subsets are known only by their marks, as their router was lost with the status.
	Subsets []Subset `json:"subsets,omitempty"`
}

// Empty reports whether there are none.
func (s *Steered) Empty() bool { return len(s.Services)+len(s.Routers)+len(s.Subsets) == 0 }

// Subset is a lane, and the router's object that has it.
type Subset struct {
	Object patch.Ref `json:"object"`
	Name   string    `json:"name"`
}

// Service is a Service whose selector the Rollout owns.
type Service struct {
	Name string       `json:"name"`
	Role traffic.Role `json:"role"`
}

// Router is one router's part of a trafficRouting, and the Services that it sends to.
type Router struct {
	Key           string          `json:"key"`
	Config        json.RawMessage `json:"config"`
	Stable        string          `json:"stableService,omitempty"`
	Canary        string          `json:"canaryService,omitempty"`
	ManagedRoutes []string        `json:"managedRoutes,omitempty"`
}

// History says which revisions may be relied on. It names them by their hashes.
type History struct {
	// StableHash is the last revision that was promoted. It outlives its ReplicaSet.
	StableHash string `json:"stable,omitempty"`
	// Fallback was stable before it, until the stable lane has the traffic back. An
	// abort, an undo or an outage until then takes the promotion back.
	Fallback string `json:"fallback,omitempty"`
	// StandIn serves while no stable ReplicaSet exists. That passes no step.
	StandIn string `json:"standIn,omitempty"`
	// Adopting says that the workload has been what an abort goes back to, since
	// the last promotion.
	Adopting bool `json:"adopting,omitempty"`
	// PingPong is [Ping] or [Pong]: the stable one of two Services that alternate.
	PingPong string `json:"pingPong,omitempty"`
	// Earlier have been stable, latest first. Withdrawn have been aborted, or have
	// failed a run, since they last were. No revision is in both.
	Earlier   Names `json:"earlier,omitempty"`
	Withdrawn Names `json:"withdrawn,omitempty"`
	// Superseded were replaced after their approval. One that has the active Service keeps it.
	Superseded Names `json:"superseded,omitempty"`
	// OpenRuns are AnalysisRuns that can only fail: they had no verdict when they or their
	// revision were replaced, or when that lacked its pods or its traffic.
	OpenRuns Names `json:"openRuns,omitempty"`
}

// The values of [History.PingPong], which are those of status.canary.stablePingPong.
const (
	Ping = "ping"
	Pong = "pong"
)

// Withdraw notes that a revision was found bad.
func (h *History) Withdraw(hash string) {
	if hash != h.StableHash && !h.Withdrawn.Has(hash) {
		h.Earlier, h.Withdrawn = h.Earlier.Without(hash), h.Withdrawn.With(hash)
	}
}

// Promote makes a revision the stable one.
func (h *History) Promote(hash string) {
	h.Earlier = Names(h.StableHash).With(slices.Collect(h.Earlier.All())...).Without(hash)
	h.StableHash, h.Fallback, h.StandIn, h.Superseded, h.Adopting, h.Withdrawn = hash, "", "", "", false, h.Withdrawn.Without(hash)
}

// FallBack takes the last promotion back.
func (h *History) FallBack() {
	h.StableHash, h.Fallback, h.Earlier = h.Fallback, "", h.Earlier.Without(h.Fallback)
}

// Forget drops the earlier and the withdrawn revisions that are gone.
func (h *History) Forget(isGone func(hash string) bool) {
	for _, list := range [...]*Names{&h.Earlier, &h.Withdrawn, &h.Superseded} {
		for hash := range list.All() {
			if isGone(hash) {
				*list = list.Without(hash)
			}
		}
	}
}

// Update is the attempt to make a revision stable. At rest it is the one that succeeded.
type Update struct {
	// Hash is that of the revision.
	Hash string `json:"hash,omitempty"`
	// Attempt counts the new revisions and the retries.
	Attempt int `json:"attempt,omitempty"`
	// Index is that of the step in hand. A status with another has been told to jump.
	Index int `json:"step,omitempty"`
	// Abort says that the traffic goes back to stable.
	Abort bool `json:"aborted,omitempty"`
	// Approved says that a blue-green revision has earned the active Service,
	// whatever gates are added from now on.
	Approved bool `json:"approved,omitempty"`
	// Proven says that a canary has had evidence from its background analysis after the last
	// step. It keeps what it has been given since, should that analysis have to run anew.
	Proven bool `json:"proven,omitempty"`
	// Fast says that a blue-green revision skips its gates: it has been stable, and
	// still had its pods when the update began.
	Fast bool `json:"fast,omitempty"`
	// Reached is unset while the progress deadline does not run.
	Reached *Reached `json:"reached,omitempty"`
	// StableShared says that a route which is not steered has sent to the stable lane.
	// It outlasts that route, which a proxy may still have.
	StableShared bool `json:"stableShared,omitempty"`
}

// Reached is the most that the revision has had at the step in hand. Only passing
// it is progress, so flapping pods and stable's churn are none.
type Reached struct {
	Pods  int32 `json:"pods"`
	Ready int32 `json:"ready"`
}
