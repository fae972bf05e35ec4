package kube

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// validateTemplate finds, in the API server's words, the commoner faults in the
// pod template of a ReplicaSet or a Deployment. A Rollout's CRD lets them all in.
func validateTemplate(template *corev1.PodTemplateSpec) field.ErrorList {
	path := field.NewPath("spec", "template")
	problems := slices.Concat(
		metavalidation.ValidateLabels(template.Labels, path.Child("labels")),
		apivalidation.ValidateAnnotations(template.Annotations, path.Child("annotations")),
	)
	// Those come in a map's order, and a timeline must be the same every time.
	slices.SortFunc(problems, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })

	spec, path := &template.Spec, path.Child("spec")
	volumes, containers := sets.New[string](), sets.New[string]()
	for i, volume := range spec.Volumes {
		problems = append(problems, claimName(volumes, volume.Name, validation.IsDNS1123Label, path.Child("volumes").Index(i))...)
	}
	for i := range spec.Containers {
		problems = append(problems, validateContainer(&spec.Containers[i], containers, volumes, path.Child("containers").Index(i))...)
	}
	for i := range spec.InitContainers {
		problems = append(problems, validateContainer(&spec.InitContainers[i], containers, volumes, path.Child("initContainers").Index(i))...)
	}
	if spec.RestartPolicy != corev1.RestartPolicyAlways {
		problems = append(problems, field.NotSupported(path.Child("restartPolicy"), spec.RestartPolicy, []corev1.RestartPolicy{corev1.RestartPolicyAlways}))
	}
	return problems
}

// claimName adds the name of a list's item to those taken, if it is valid and free.
func claimName(taken sets.Set[string], name string, rule func(string) []string, item *field.Path) field.ErrorList {
	path := item.Child("name")
	switch {
	case name == "":
		return field.ErrorList{field.Required(path, "")}
	case taken.Has(name):
		return field.ErrorList{field.Duplicate(path, name)}
	}
	problems := invalidValue(path, name, rule(name))
	if problems == nil {
		taken.Insert(name)
	}
	return problems
}

func invalidValue(path *field.Path, value any, messages []string) (problems field.ErrorList) {
	for _, message := range messages {
		problems = append(problems, field.Invalid(path, value, message))
	}
	return problems
}

func validateContainer(c *corev1.Container, containers, volumes sets.Set[string], path *field.Path) field.ErrorList {
	problems := claimName(containers, c.Name, validation.IsDNS1123Label, path)
	if c.Image == "" {
		problems = append(problems, field.Required(path.Child("image"), ""))
	}
	return slices.Concat(problems,
		validatePorts(c.Ports, path.Child("ports")),
		validateMounts(c.VolumeMounts, volumes, path.Child("volumeMounts")),
		validateRequests(&c.Resources, path.Child("resources", "requests")))
}

func validatePorts(ports []corev1.ContainerPort, path *field.Path) (problems field.ErrorList) {
	names := sets.New[string]()
	for i, port := range ports {
		if port.Name != "" {
			problems = append(problems, claimName(names, port.Name, validation.IsValidPortName, path.Index(i))...)
		}
		if number := path.Index(i).Child("containerPort"); port.ContainerPort == 0 {
			problems = append(problems, field.Required(number, ""))
		} else {
			problems = append(problems, invalidValue(number, port.ContainerPort, validation.IsValidPortNum(int(port.ContainerPort)))...)
		}
	}
	return problems
}

func validateMounts(mounts []corev1.VolumeMount, volumes sets.Set[string], path *field.Path) (problems field.ErrorList) {
	mounted := sets.New[string]()
	for i, mount := range mounts {
		if !volumes.Has(mount.Name) {
			problems = append(problems, field.NotFound(path.Index(i).Child("name"), mount.Name))
		}
		if at := path.Index(i).Child("mountPath"); mount.MountPath == "" {
			problems = append(problems, field.Required(at, ""))
		} else if mounted.Has(mount.MountPath) {
			problems = append(problems, field.Invalid(at, mount.MountPath, "must be unique"))
		}
		mounted.Insert(mount.MountPath)
	}
	return problems
}

func validateRequests(resources *corev1.ResourceRequirements, path *field.Path) (problems field.ErrorList) {
	for _, name := range slices.Sorted(maps.Keys(resources.Requests)) {
		request := resources.Requests[name]
		if limit, limited := resources.Limits[name]; limited && request.Cmp(limit) > 0 {
			problems = append(problems, field.Invalid(path, request.String(), "must be less than or equal to "+string(name)+" limit of "+limit.String()))
		}
	}
	return problems
}
