package arms

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Situation is what an Experiment cannot tell from its own objects.
type Situation struct {
	// Stop terminates the Experiment.
	Stop bool
	// Serving says that the arms have the traffic that they are to have. The
	// duration and the analyses start only then.
	Serving bool
	// Scales are the moves that package traffic has found safe.
	Scales []traffic.Scale
}

// Plan is what to do about an Experiment.
type Plan struct {
	// Writes start with the Experiment's own, if it needs one.
	Writes []patch.Write
	// Scales carry out the situation's, by hash.
	Scales map[string]patch.Write
	Waits  []traffic.Wait
	// Deadline is when an arm that is not ready will have failed, or a run be abandoned.
	Deadline time.Time
}

func (p *Plan) wakeAt(at time.Time) {
	if !at.IsZero() && (p.Deadline.IsZero() || at.Before(p.Deadline)) {
		p.Deadline = at
	}
}

// Plan returns the Experiment's next writes.
func (e *Experiment) Plan(situation Situation, now time.Time) (plan Plan) {
	if e.DeletionTimestamp != nil {
		return plan
	}
	situation.Serving = situation.Serving && e.takenService() == ""
	status, wait := e.assess(situation, now)
	running := !status.Phase.Finished()
	plan.Scales = map[string]patch.Write{}
	if running {
		plan.Waits = []traffic.Wait{wait}
	}
	plan.Writes = e.writeStatus(&status, situation.Stop)
	for i := range e.Arms {
		arm := &e.Arms[i]
		if running && e.Problem == nil {
			plan.Writes = append(plan.Writes, e.start(arm)...)
			if s := status.TemplateStatuses[i]; s.Status == v1alpha1.TemplateProgressing {
				plan.wakeAt(s.LastTransitionTime.Add(e.deadline()))
			}
		}
		if !running && arm.OwnService != nil && !arm.ServiceIsLane && (arm.ReplicaSet == nil || replicasets.Drained(arm.ReplicaSet)) {
			plan.Writes = append(plan.Writes, edit.Delete(kinds.Service, arm.OwnService, "remove Service "+arm.ServiceName+": its arm has no pods"))
		}
	}
	for _, rs := range e.sets {
		if scale := replicasets.ScaleOf(situation.Scales, e.idOf(rs)); scale != nil && rs.DeletionTimestamp == nil {
			var p edit.Patch
			p.Map("/metadata/annotations", rs.Annotations, replicasets.Scale(&p, rs, rs.Annotations, scale))
			plan.Scales[scale.Hash] = p.Write(kinds.ReplicaSet, rs, scale.Reason)
		}
	}
	for _, named := range status.AnalysisRuns {
		if run, _ := e.runs.Get(named.AnalysisRun); running {
			plan.wakeAt(e.runs.Attention(run, now).CheckAt)
		}
	}
	plan.Writes = append(plan.Writes, e.writeRuns(&status)...)
	return plan
}

// writeStatus patches the object itself: there is no status subresource.
func (e *Experiment) writeStatus(status *v1alpha1.ExperimentStatus, stop bool) []patch.Write {
	var p edit.Patch
	if stop && Unfinished(e.Experiment) {
		p.Set("/spec/terminate", true)
	}
	if edit.Fields(&p, "/status", &e.Status, status); p.Empty() {
		return nil
	}
	reason := "report Experiment " + e.Name + ": " + string(status.Phase)
	var events []patch.Event
	if status.Phase != e.Status.Phase {
		event := edit.Normal("Experiment"+string(status.Phase), strings.TrimSuffix("Experiment "+e.Name+" is "+string(status.Phase)+": "+status.Message, ": "))
		if status.Phase.Finished() && status.Phase != v1alpha1.AnalysisSuccessful {
			event = edit.Warning(event.Reason, event.Message)
		}
		events = append(events, event)
	}
	return []patch.Write{p.Write(kinds.Experiment, e, reason, events...)}
}

// start creates what an arm lacks.
func (e *Experiment) start(arm *Arm) (writes []patch.Write) {
	meta := metav1.ObjectMeta{
		Namespace: e.Namespace, Name: arm.SetName,
		Annotations:     map[string]string{experimentAnnotation: e.Name, templateAnnotation: arm.Name},
		OwnerReferences: []metav1.OwnerReference{kinds.Experiment.Controller(e)},
	}
	if arm.ReplicaSet == nil {
		rs := replicasets.New(meta, arm.Selector, &arm.Template, arm.Hash)
		rs.Spec.MinReadySeconds = arm.MinReadySeconds
		writes = append(writes, replicasets.Create(rs, arm.UnknownFields, "create arm "+arm.Name+" with no pods"))
	}
	if ports := portsOf(&arm.Template.Spec); arm.ServiceName != "" && arm.OwnService == nil && !arm.ServiceTaken && !arm.ServiceIsLane && ports != nil {
		meta.Name = arm.ServiceName
		service := &corev1.Service{TypeMeta: kinds.Service.TypeMeta(), ObjectMeta: meta, Spec: corev1.ServiceSpec{
			Selector: edit.With(arm.Template.Labels, v1alpha1.HashLabel, arm.Hash), Ports: ports,
		}}
		writes = append(writes, edit.Create(kinds.Service, service, "create Service "+arm.ServiceName+" for arm "+arm.Name))
	}
	return writes
}

func portsOf(pod *corev1.PodSpec) (ports []corev1.ServicePort) {
	for _, container := range pod.Containers {
		for _, p := range container.Ports {
			port := corev1.ServicePort{Name: p.Name, Protocol: p.Protocol, Port: p.ContainerPort, TargetPort: intstr.FromInt32(p.ContainerPort)}
			// A Service with several ports needs a distinct name for each.
			if port.Name == "" || slices.ContainsFunc(ports, func(other corev1.ServicePort) bool { return other.Name == port.Name }) {
				port.Name = "port-" + strconv.Itoa(len(ports))
			}
			if !slices.ContainsFunc(ports, func(other corev1.ServicePort) bool { return other.Port == port.Port && other.Protocol == port.Protocol }) {
				ports = append(ports, port)
			}
		}
	}
	return ports
}
