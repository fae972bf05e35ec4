package routes

import corev1 "k8s.io/api/core/v1"

// MaySelect leaves aside the labels that a template lacks, such as a hash or a role's.
func MaySelect(service *corev1.Service, podLabels map[string]string) (shared bool) {
	for key, value := range service.Spec.Selector {
		have, ok := podLabels[key]
		if ok && have != value {
			return false
		}
		shared = shared || ok
	}
	return shared
}
