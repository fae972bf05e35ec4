package traffic

import "math"

// Cover returns how many ready pods a revision needs before it may carry
// weight out of total. It rounds up: 3 replicas at 10 of 100 need 1 pod.
// With no replicas or no weight the answer is 0.
func Cover(replicas, weight, total int32) int32 {
	if replicas <= 0 || weight <= 0 || total <= 0 {
		return 0
	}
	return int32((int64(replicas)*int64(min(weight, total)) + int64(total) - 1) / int64(total))
}

// needs returns how many ready pods a revision needs for a share.
func (p *planner) needs(i int, share float64) int32 {
	cover := int32(math.Ceil(float64(p.want.Replicas)*share - epsilon))
	// Whole weights seldom fit whole pods, and with no room to surge into the
	// update would stop at the first that does not. The canary has the other pods.
	if p.want.KeepToSurge && i == p.stable && p.canary != nothing {
		cover = min(cover, max(1, int32(float64(p.want.Replicas)*share+epsilon), p.want.Replicas-p.available(p.canary)))
	}
	if r := &p.revisions[i]; r.target.MinReady > 0 && share <= r.allowed+epsilon {
		return min(cover, r.target.MinReady)
	}
	return cover
}

// needsIn is needs for a revision's share after a move. Exposure is a harm too,
// so stable may be short by the slack when its lane is pinned again and that
// takes traffic from a revision which has more than it is allowed.
func (p *planner) needsIn(before, after flow, i int) int32 {
	share, stable := after.share(i), after.router.stable
	needed := p.needs(i, share)
	if i != p.stable || stable == nothing || before.selects[after.router.lanes[stable]] != everything || after.selects[after.router.lanes[stable]] != i {
		return needed
	}
	for j := range p.revisions {
		if j == p.canary && p.want.CanaryApproved || p.revisions[j].retiring.Approved {
			continue
		}
		if had := before.share(j); had > p.revisions[j].allowed+epsilon && after.share(j) < had {
			short := int32(math.Ceil(float64(p.want.Replicas-p.slack())*share - epsilon))
			return min(needed, max(1, short, needed-p.slack()))
		}
	}
	return needed
}

// stableTakesAll reports whether stable has the pods for all the traffic, so
// that no move toward it depends on anything else.
func (p *planner) stableTakesAll() bool {
	return p.available(p.stable) >= p.needs(p.stable, 1) && p.live.parts == nil
}

// slack is how many pods a revision may be short of in a restart, or when it
// takes traffic from one that must not have it.
func (p *planner) slack() int32 { return max(1, p.want.MaxUnavailable) }
