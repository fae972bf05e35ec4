package object

import (
	"cmp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// setDefaults applies those of the API server's defaults that a controller can
// trip over: chiefly, a stored pod template differs from the one it sent.
func setDefaults(value metav1.Object) {
	switch o := value.(type) {
	case *appsv1.ReplicaSet:
		orPointTo(&o.Spec.Replicas, 1)
		defaultPod(&o.Spec.Template.Spec)
	case *appsv1.Deployment:
		defaultDeployment(&o.Spec)
	case *corev1.PodTemplate:
		defaultPod(&o.Template.Spec)
	case *corev1.Pod:
		defaultPod(&o.Spec)
	case *corev1.Service:
		or(&o.Spec.Type, corev1.ServiceTypeClusterIP)
		or(&o.Spec.SessionAffinity, corev1.ServiceAffinityNone)
		for i := range o.Spec.Ports {
			port := &o.Spec.Ports[i]
			or(&port.Protocol, corev1.ProtocolTCP)
			or(&port.TargetPort, intstr.FromInt32(port.Port))
		}
	}
}

func or[T comparable](field *T, fallback T) { *field = cmp.Or(*field, fallback) }

func orPointTo[T any](field **T, fallback T) { or(field, &fallback) }

func defaultDeployment(spec *appsv1.DeploymentSpec) {
	orPointTo(&spec.Replicas, 1)
	orPointTo(&spec.RevisionHistoryLimit, 10)
	orPointTo(&spec.ProgressDeadlineSeconds, 600)
	or(&spec.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType)
	if spec.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
		orPointTo(&spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
		orPointTo(&spec.Strategy.RollingUpdate.MaxSurge, intstr.FromString("25%"))
		orPointTo(&spec.Strategy.RollingUpdate.MaxUnavailable, intstr.FromString("25%"))
	}
	defaultPod(&spec.Template.Spec)
}

func defaultPod(spec *corev1.PodSpec) {
	or(&spec.DNSPolicy, corev1.DNSClusterFirst)
	or(&spec.RestartPolicy, corev1.RestartPolicyAlways)
	or(&spec.SchedulerName, corev1.DefaultSchedulerName)
	orPointTo(&spec.SecurityContext, corev1.PodSecurityContext{})
	orPointTo(&spec.TerminationGracePeriodSeconds, 30)
	or(&spec.ServiceAccountName, spec.DeprecatedServiceAccount)
	spec.DeprecatedServiceAccount = spec.ServiceAccountName
	for i := range spec.InitContainers {
		defaultContainer(&spec.InitContainers[i])
	}
	for i := range spec.Containers {
		defaultContainer(&spec.Containers[i])
	}
	for i := range spec.Volumes {
		defaultVolume(&spec.Volumes[i].VolumeSource)
	}
}

func defaultContainer(c *corev1.Container) {
	or(&c.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	or(&c.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	or(&c.ImagePullPolicy, pullPolicy(c.Image))
	for i := range c.Ports {
		or(&c.Ports[i].Protocol, corev1.ProtocolTCP)
	}
	for _, env := range c.Env {
		if env.ValueFrom != nil && env.ValueFrom.FieldRef != nil {
			or(&env.ValueFrom.FieldRef.APIVersion, "v1")
		}
	}
	for _, list := range []corev1.ResourceList{c.Resources.Limits, c.Resources.Requests} {
		for name, quantity := range list {
			quantity.RoundUp(resource.Milli)
			list[name] = quantity
		}
	}
	for _, probe := range []*corev1.Probe{c.LivenessProbe, c.ReadinessProbe, c.StartupProbe} {
		if probe != nil {
			defaultProbe(probe)
		}
	}
}

func pullPolicy(image string) corev1.PullPolicy {
	name, _, hasDigest := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(name[strings.LastIndex(name, "/")+1:], ":")
	if tag == "latest" || tag == "" && !hasDigest {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

func defaultProbe(probe *corev1.Probe) {
	or(&probe.TimeoutSeconds, 1)
	or(&probe.PeriodSeconds, 10)
	or(&probe.SuccessThreshold, 1)
	or(&probe.FailureThreshold, 3)
	if probe.HTTPGet != nil {
		or(&probe.HTTPGet.Path, "/")
		or(&probe.HTTPGet.Scheme, corev1.URISchemeHTTP)
	}
	if probe.GRPC != nil {
		orPointTo(&probe.GRPC.Service, "")
	}
}

func defaultVolume(v *corev1.VolumeSource) {
	const mode = 0o644
	switch {
	case *v == corev1.VolumeSource{}:
		v.EmptyDir = &corev1.EmptyDirVolumeSource{}
	case v.Secret != nil:
		orPointTo(&v.Secret.DefaultMode, mode)
	case v.ConfigMap != nil:
		orPointTo(&v.ConfigMap.DefaultMode, mode)
	case v.DownwardAPI != nil:
		orPointTo(&v.DownwardAPI.DefaultMode, mode)
	case v.Projected != nil:
		orPointTo(&v.Projected.DefaultMode, mode)
	case v.HostPath != nil:
		orPointTo(&v.HostPath.Type, corev1.HostPathUnset)
	}
}
