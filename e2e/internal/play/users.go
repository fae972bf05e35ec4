package play

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// If the first Rollout has sticky users, its request is also sent by each of these in turn.
const (
	users = 1000
	// visits is how often each asks at a rest. By chance alone, all would hardly see one version.
	visits = 3
	// overWeight and underWeight bound the newest version's share of them, in percentage
	// points. They do not divide evenly among 256 endings, and buckets round down.
	overWeight, underWeight = 0.4, 1.6
)

// usersOf returns users whose identifiers' endings are spread over 00 to ff, in both cases.
func usersOf(strategy *dataplane.Strategy) (all []load.User) {
	header, prefix := strategy.Identifier()
	for i := 0; header != "" && i < users; i++ {
		format := [...]string{"%s%03d-%02x", "%s%03d-%02X"}[i%2]
		all = append(all, load.User{Header: header, Value: fmt.Sprintf(format, prefix, i, i*256/users)})
	}
	return all
}

// usersRest is the users' requests at a time when nothing changed.
type usersRest struct {
	at        time.Time
	simulated load.Shares
	samples   load.Samples
}

func (r usersRest) String() string {
	firsts, _ := r.samples.EachUser()
	return fmt.Sprintf("%d requests of %d users: measured %s; weights %s", len(r.samples), len(firsts), firsts.Shares(), r.simulated)
}

func (p *player) measureUsers(ctx context.Context, simulated load.Shares) {
	if p.users != nil {
		samples := p.users.Burst(ctx, users*visits, grace)
		p.record.usersRests = append(p.record.usersRests, usersRest{time.Now(), simulated, samples})
	}
}

// noteSetback notes a step after which users may go back, until the next rest.
func (p *player) noteSetback(step scenario.Step) {
	status := &appOf(p.cluster.History.World(), p.Manifests, p.Scenario.Rollouts()[0]).Rollout.Status
	forward := step.Do == scenario.Promote || step.Do == scenario.PromoteFull || step.SetImage != "" && status.StableRS == status.CurrentPodHash
	if step.IsRequest() && !forward || step.Images != nil || step.Analysis != "" && step.Analysis != "Successful" {
		p.record.setbacks = append(p.record.setbacks, time.Now())
	}
}

// usersFaults finds users who see two versions at a rest or go back without a setback, and
// a version that has more of them than its weight.
func usersFaults(r *record) (faults []fault) {
	add := func(at time.Time, format string, values ...any) {
		faults = append(faults, fault{event{at, fmt.Sprintf(format, values...)}, "unstuck"})
	}
	var oldest string
	if i := slices.IndexFunc(r.users, func(s load.Sample) bool { return s.Err == nil }); i >= 0 {
		oldest = r.users[i].Version
	}
	for _, rest := range r.usersRests {
		firsts, flipped := rest.samples.EachUser()
		shares := firsts.Shares()
		if flipped != nil {
			add(rest.at, "user %q sees two versions at a rest", flipped.User.Value)
		}
		over := slices.ContainsFunc(firsts, func(s load.Sample) bool {
			return s.Version != oldest && shares[s.Version] > rest.simulated[s.Version]+overWeight
		})
		if over || shares.Distance(rest.simulated) > underWeight || len(firsts) < users {
			add(rest.at, "%s", rest)
		}
	}
	back := r.users.WentBack(func(from, until time.Time) bool {
		return slices.ContainsFunc(r.setbacks, func(at time.Time) bool {
			return at.Before(until) && !slices.ContainsFunc(r.usersRests, func(rest usersRest) bool { return rest.at.After(at) && rest.at.Before(from) })
		})
	})
	if len(back) > 0 {
		add(back[0].Sent, "%d times a user goes back, first %q to %s", len(back), back[0].User.Value, back[0].Version)
	}
	return faults
}
