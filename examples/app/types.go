package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// App runs an image behind the Service, the VirtualService and the DestinationRule of its name.
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   AppSpec   `json:"spec"`
	Status AppStatus `json:"status"`
}

// AppSpec is what a user asks for.
type AppSpec struct {
	Image    string `json:"image"`
	Replicas int32  `json:"replicas"`
	// Trial is the percentage of requests that a new image gets until it is promoted.
	Trial int32 `json:"trial"`
}

// AppStatus has room for fields of your own beside the update's.
type AppStatus struct {
	Rollout v1alpha1.RolloutStatus `json:"rollout"`
}
