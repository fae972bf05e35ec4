package traffic_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// world is a small cluster. It is its own Lanes, and has one router or none.
type world struct {
	revisions []traffic.Revision
	lanes     []traffic.Lane
	routing   traffic.Routing
	open      bool // a managed route
	want      traffic.Want
	partial   bool
	balanced  bool // by a load balancer that is no router
	switched  bool // by the stable lane, with no router
	// fresh names what has only just changed, from a value that is not known: "routes", "pods", or a lane's role.
	fresh []string
}

type change func(*world)

// update is 4 replicas of v1, with v2 about to get 25% on its one pod.
func update(changes ...change) *world {
	w := &world{want: traffic.Want{Replicas: 4, Stable: traffic.Target{Hash: "v1", Pods: 4}}}
	for _, c := range slices.Concat([]change{
		pods("v1", 4, 4), pods("v2", 1, 1), lane(traffic.Stable, "v1"), lane(traffic.Canary, "v2"), weights(100, 0), canary("v2", 25, 1),
	}, changes) {
		c(w)
	}
	return w
}

func (w *world) revision(hash string) *traffic.Revision {
	i := slices.IndexFunc(w.revisions, func(r traffic.Revision) bool { return r.Hash == hash })
	if i < 0 {
		i, w.revisions = len(w.revisions), append(w.revisions, traffic.Revision{Hash: hash})
	}
	return &w.revisions[i]
}

func pods(hash string, replicas, available int32) change {
	return func(w *world) { w.revision(hash).Replicas, w.revision(hash).Available = replicas, available }
}

func lane(role traffic.Role, hash string) change {
	return func(w *world) {
		l := traffic.Lane{ID: traffic.LaneID{Subset: string(role)}, Role: role, Hash: hash}
		if i := slices.Index(w.routing.Lanes, l.ID); i >= 0 {
			w.lanes[i] = l
			return
		}
		w.lanes, w.routing.Lanes = append(w.lanes, l), append(w.routing.Lanes, l.ID)
	}
}

func weights(all ...int64) change {
	return func(w *world) { w.routing.Routes = []traffic.Route{{Kind: traffic.Steered, Weights: all}} }
}

func route(kind traffic.RouteKind, all ...int64) change {
	return func(w *world) { w.routing.Routes = append(w.routing.Routes, traffic.Route{Kind: kind, Weights: all}) }
}

func canary(hash string, weight, pods int32) change {
	return func(w *world) { w.want.Canary = traffic.Target{Hash: hash, Weight: weight, Pods: pods} }
}

func stable(hash string, pods int32) change {
	return func(w *world) { w.want.Stable = traffic.Target{Hash: hash, Pods: pods} }
}

func retire(hash string, delay time.Duration) change {
	return func(w *world) {
		if w.want.Retiring = append(w.want.Retiring, traffic.Retiring{Hash: hash, Delay: delay}); w.want.Canary.Hash == hash {
			w.want.Canary = traffic.Target{}
		}
	}
}

func fresh(what ...string) change { return func(w *world) { w.fresh = what } }

func pool(surge, unavailable int32) change {
	return func(w *world) {
		w.lanes, w.routing, w.want.MaxSurge, w.want.MaxUnavailable = nil, traffic.Routing{}, &surge, unavailable
	}
}

func targetGroups(w *world) { w.routing.TargetGroups = true }

func wantRoute(w *world) { w.want.Routes = []traffic.ManagedRoute{{Name: "testers"}} }

func openRoute(w *world) {
	w.open = true
	w.routing.Routes = append(w.routing.Routes, traffic.Route{Kind: traffic.Fixed, Managed: true, Weights: []int64{traffic.Unnamed, 1}})
}

func (w *world) Lanes() []traffic.Lane { return w.lanes }

func (w *world) Guards() []patch.Guard { return nil }

func (w *world) Write(moves []traffic.LaneMove) (writes []patch.Write) {
	for _, move := range moves {
		text := "point " + move.Lane.Subset + " " + cmp.Or(move.Hash, "*")
		if move.Remove {
			text = "remove " + move.Lane.Subset
		}
		writes = append(writes, patch.Write{Reason: text})
	}
	return writes
}

type router struct{ *world }

func (r router) Routing() traffic.Routing { return r.routing }

func (r router) CompareManaged(wanted []traffic.ManagedRoute) (missing, surplus bool) {
	return len(wanted) > 0 && !r.open, len(wanted) == 0 && r.open
}

func (r router) Write(split traffic.Split) (writes []patch.Write) {
	if split.Weights[0] != nil {
		writes = append(writes, patch.Write{Reason: fmt.Sprint("shift ", split.Weights[0])})
	}
	if split.SetManaged {
		writes = append(writes, patch.Write{Reason: fmt.Sprint("routes ", len(split.Managed))})
	}
	return writes
}

func (w *world) picture() traffic.Picture {
	picture := traffic.Picture{Revisions: w.revisions, Lanes: w, TargetGroups: w.balanced, Switched: w.switched}
	if w.partial {
		picture.Unread = "something is unknown"
	}
	if w.routing.Lanes != nil && !w.switched {
		picture.Routers = []traffic.Router{router{w}}
	}
	return picture
}

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// lastRecord says that all but what is fresh has been as it is for an hour.
func (w *world) lastRecord() string {
	items := strings.Fields(next(w.picture(), w.want, now.Add(-time.Hour)).Record)
	items = slices.DeleteFunc(items, func(item string) bool {
		return strings.Contains(item, ">") || slices.ContainsFunc(w.fresh, func(part string) bool { return strings.HasPrefix(strings.TrimPrefix(item, "subset/"), part) })
	})
	return strings.Join(items, " ")
}

func (w *world) plan() traffic.Plan {
	picture := w.picture()
	picture.Record = w.lastRecord()
	return next(picture, w.want, now)
}

func (w *world) moves() string { return movesOf(w.plan()) }

// movesOf returns a plan's moves in words.
func movesOf(plan traffic.Plan) string {
	var moves []string
	for _, write := range plan.Changes.Writes {
		moves = append(moves, write.Reason)
	}
	for _, scale := range plan.Scales {
		if scale.ScaleDownAt.IsZero() {
			moves = append(moves, fmt.Sprint("scale ", scale.Hash, " ", scale.Replicas))
		} else {
			moves = append(moves, fmt.Sprint("keep ", scale.Hash, " ", scale.ScaleDownAt.Sub(now)))
		}
	}
	for _, eviction := range plan.Evictions {
		moves = append(moves, fmt.Sprint("evict ", eviction.Hash, " ", eviction.Pods))
	}
	if moves == nil && len(plan.Waits) > 0 {
		return "wait"
	}
	return strings.Join(moves, ", ")
}

func next(picture traffic.Picture, want traffic.Want, at time.Time) traffic.Plan {
	plan, err := traffic.Next(picture, want, at, traffic.Options{})
	if err != nil {
		panic(err)
	}
	return plan
}
