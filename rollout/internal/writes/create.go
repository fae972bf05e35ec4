package writes

import (
	"fmt"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// createCurrent creates the current revision's ReplicaSet. Its template is the
// Rollout's, plus what depends on its role and is not hashed.
func createCurrent(facts *snapshot.Snapshot, at *progress.Progress) patch.Write {
	ro, template, role := facts.Rollout, *facts.Template, at.RoleMetadata(facts, nil)
	template.ObjectMeta = replicasets.WithRoleMetadata(template.ObjectMeta, facts.Template, role)
	template.Spec.ReadinessGates = at.OwnGates(facts)
	if rule := facts.Outline.AntiAffinity; rule != nil {
		template.Spec.Affinity = replicasets.WithAntiAffinity(template.Spec.Affinity, rule, ro.Namespace, at.StableHash)
	}
	annotations := edit.Merged(replicasets.Inherited(ro.Annotations), map[string]string{
		v1alpha1.RevisionAnnotation:           strconv.FormatInt(at.Number, 10),
		replicasets.DesiredReplicasAnnotation: strconv.Itoa(int(facts.Replicas)),
		replicasets.DigestAnnotation:          facts.Desired.Digest,
		replicasets.ChecksumAnnotation:        podtemplate.Checksum(facts.Template),
	})
	// A status that is lost before the next plan must not take this knowledge along.
	annotations = edit.With(annotations, replicasets.AcceptedAnnotation, facts.Record.Mark())
	if at.Hash == at.StableHash {
		annotations[replicasets.StableAnnotation] = strconv.FormatInt(progress.NextStableAs(facts, at.Number), 10)
	}
	rs := replicasets.New(metav1.ObjectMeta{
		Namespace: ro.Namespace, Name: facts.SetName(at.Hash),
		Annotations:     edit.With(annotations, replicasets.RoleMetadataAnnotation, replicasets.EncodeRoleMetadata(role)),
		OwnerReferences: []metav1.OwnerReference{facts.Kind().Controller(ro)},
	}, facts.Selector, &template, at.Hash)
	rs.Spec.MinReadySeconds = ro.Spec.MinReadySeconds
	events := append(warnIfSmaller(facts), edit.Normal(patch.ReasonReplicaSetCreated, fmt.Sprintf("Created ReplicaSet %s (revision %d)", rs.Name, at.Number)))
	return replicasets.Create(rs, facts.UnknownFields, "create "+at.NameOf(nil)+" with no pods: the template is new", events...)
}
