package steps

import (
	"math"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/traffic"
)

func podsWithRouter(canary *v1alpha1.CanaryStrategy, replicas, weight int32, scale *v1alpha1.SetCanaryScale) (canaryPods, stablePods int32) {
	total := TotalWeight(canary)
	floored := func(pods int32) int32 {
		if pods > 0 && canary.MinPodsPerReplicaSet != nil {
			return max(pods, min(*canary.MinPodsPerReplicaSet, replicas))
		}
		return pods
	}
	podsFor := func(weight int32) int32 { return floored(traffic.Cover(replicas, weight, total)) }
	switch {
	case replicas == 0:
		return 0, 0
	case scale == nil || scale.MatchTrafficWeight:
	case scale.Replicas != nil && canary.DynamicStableScale:
		return floored(max(0, *scale.Replicas)), replicas
	case scale.Replicas != nil:
		return max(0, *scale.Replicas), replicas
	case scale.Weight != nil:
		weight = *scale.Weight
	}
	if canary.DynamicStableScale {
		return podsFor(weight), podsFor(total - weight)
	}
	return podsFor(weight), replicas
}

// podsWithoutRouter returns the counts whose ratio is nearest to a percentage,
// using one extra pod if it may surge and that comes nearer. Between 0 and 100
// each side keeps a pod: 4 replicas at 10% give 1 and 4.
func podsWithoutRouter(replicas, weight int32, surge bool) (canaryPods, stablePods int32) {
	high, low := traffic.Cover(replicas, weight, 100), int32(int64(replicas)*int64(weight)/100)
	oneSided := weight == 0 || weight == 100 || replicas == 1 && !surge
	canaryPods, stablePods = 0, replicas
	best := math.Inf(1)
	consider := func(pods, total int32, allowed bool) {
		if miss := math.Abs(100*float64(pods)/float64(total) - float64(weight)); allowed && miss < best {
			canaryPods, stablePods, best = pods, total-pods, miss
		}
	}
	// A tie between rounding up and down goes up.
	mayRoundDown := func(total int32) bool {
		_, fraction := math.Modf(float64(float64(total) * (float64(weight) / 100)))
		return fraction != 0.5 && (low > 0 || oneSided)
	}
	if replicas > 0 {
		consider(high, replicas, high < replicas || oneSided)
		consider(low, replicas, mayRoundDown(replicas))
		consider(high, replicas+1, surge)
		consider(low, replicas+1, surge && mayRoundDown(replicas+1))
	}
	return canaryPods, stablePods
}

// Bounds returns maxSurge and maxUnavailable as pod counts. If both come to 0,
// one pod may be unavailable, or nothing could ever move.
func Bounds(canary *v1alpha1.CanaryStrategy, replicas int32) (surge, unavailable int32) {
	surge, _ = podCount(canary.MaxSurge, replicas, 99)
	unavailable, _ = podCount(canary.MaxUnavailable, replicas, 0)
	if surge == 0 && unavailable == 0 {
		unavailable = 1
	}
	return surge, min(unavailable, replicas)
}

// podCount resolves a number or a percentage, which defaults to 25%. As
// upstream has it, every string is a percentage, with or without its sign.
func podCount(value *intstr.IntOrString, replicas int32, roundUpBy int64) (pods int32, valid bool) {
	percent := int64(25)
	if value != nil && value.Type == intstr.Int {
		return min(max(0, value.IntVal), limits.Pods), value.IntVal >= 0
	}
	if value != nil {
		var err error
		if percent, err = strconv.ParseInt(strings.TrimSuffix(value.StrVal, "%"), 10, 32); err != nil || percent < 0 {
			return 0, false
		}
	}
	return int32(min((int64(replicas)*percent+roundUpBy)/100, limits.Pods)), true
}

// Required returns how many of some pods must be ready for an update to go
// on: all, or what replicaProgressThreshold says, but at least one.
func Required(threshold *v1alpha1.ReplicaProgressThreshold, pods int32) int32 {
	switch {
	case threshold == nil || threshold.Value < 0:
		return pods
	case threshold.Type == "Percent":
		return min(pods, max(1, traffic.Cover(pods, threshold.Value, 100)))
	}
	return min(pods, max(1, threshold.Value))
}
