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
	if r := &p.revisions[i]; r.target.MinReady > 0 && share <= r.allowed+epsilon {
		return min(cover, r.target.MinReady)
	}
	return cover
}

// slack is how many pods a revision may be short of in a restart, or when it
// takes traffic from one that must not have it.
func (p *planner) slack() int32 { return max(1, p.want.MaxUnavailable) }
