package bluegreen

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/validate"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// Validate implements [validate.Strategy].
func (s *Strategy) Validate(facts *snapshot.Snapshot) []traffic.Problem {
	spec, c := s.spec, validate.Checker{Facts: facts}
	if count := ptr.Deref(spec.PreviewReplicaCount, 0); count < 0 || count > limits.Pods {
		c.Add(field+".previewReplicaCount", fmt.Sprintf("%d is out of range", count), fmt.Sprintf("use 0 to %d", limits.Pods))
	}
	c.NotNegative(field+".autoPromotionSeconds", &spec.AutoPromotionSeconds)
	c.NotNegative(field+".scaleDownDelaySeconds", spec.ScaleDownDelaySeconds)
	c.NotNegative(field+".scaleDownDelayRevisionLimit", spec.ScaleDownDelayRevisionLimit)
	c.NotNegative(field+".abortScaleDownDelaySeconds", spec.AbortScaleDownDelaySeconds)
	if limit, history := ptr.Deref(spec.ScaleDownDelayRevisionLimit, 0), ptr.Deref(s.ro.Spec.RevisionHistoryLimit, 10); limit > max(0, history) {
		c.Add(field+".scaleDownDelayRevisionLimit", fmt.Sprintf("%d is more than the revisionHistoryLimit of %d", limit, history), "lower it, or raise that")
	}
	if value := spec.MaxUnavailable; value != nil {
		if n, err := intstr.GetScaledValueFromIntOrPercent(value, 100, false); err != nil || n < 0 || value.Type == intstr.String && n > 100 {
			c.Add(field+".maxUnavailable", fmt.Sprintf("%q is not a count or a percentage", value), "use a whole number from 0, or 0% to 100%")
		}
	}
	if facts.IsGatedBy(spec.ActiveService) {
		c.Add(field+".activeService", "is named by a readiness gate of the pods, so a new revision could not be ready before it had the traffic", "remove the gate, or use a canary with pingPong")
	}
	c.AntiAffinity(field+".antiAffinity", spec.AntiAffinity)
	c.RoleMetadata(field+".previewMetadata", spec.PreviewMetadata)
	c.RoleMetadata(field+".activeMetadata", spec.ActiveMetadata)
	return c.Problems
}

// Update implements [validate.Strategy]. There is no router to ask anything of.
func (*Strategy) Update(*snapshot.Snapshot, bool) router.Update { return router.Update{} }

// Ineffective implements [validate.Strategy].
func (s *Strategy) Ineffective(facts *snapshot.Snapshot) []traffic.Problem {
	c := validate.Checker{Facts: facts}
	if s.spec.AutoPromotionSeconds > 0 && !ptr.Deref(s.spec.AutoPromotionEnabled, true) {
		c.Add(field+".autoPromotionSeconds", "has no effect with autoPromotionEnabled: false", "remove one of them")
	}
	if s.spec.PrePromotionAnalysis != nil && ptr.Equal(s.spec.PreviewReplicaCount, new(int32)) {
		c.Add(field+".prePromotionAnalysis", "has no pod of the new revision to measure with previewReplicaCount: 0", "give the preview a pod, unless the analysis needs none")
	}
	if ref := s.ro.Spec.WorkloadRef; ref != nil && ref.ScaleDown == v1alpha1.ScaleDownProgressively {
		c.Add("spec.workloadRef.scaleDown", "progressively has no effect beyond onsuccess, as the workload has all the traffic until the switch", "use onsuccess")
	}
	return c.Problems
}
