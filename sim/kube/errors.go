package kube

import (
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/sim/object"
)

// ErrDenied matches, by [errors.Is], the refusals that are the user's doing: an
// invalid pod template, a ResourceQuota or a PodDisruptionBudget. A sound
// controller meets these, and backs off. Any other refusal as invalid means that
// the write itself was bad.
//
// It is for the simulator alone: a real server gives a planner no such sign.
var ErrDenied = errors.New("denied by the user's own objects")

// denial is a server's error, in the server's words, that matches [ErrDenied].
type denial struct{ status *apierrors.StatusError }

func (d denial) Error() string   { return d.status.Error() }
func (d denial) Unwrap() []error { return []error{d.status, ErrDenied} }

// NotFound is the API server's answer for an object that does not exist.
func NotFound(key object.Key) error { return apierrors.NewNotFound(resourceOf(key), key.Name) }

func conflict(key object.Key) error {
	return apierrors.NewConflict(resourceOf(key), key.Name, errors.New("the object has been modified"))
}

func invalid(key object.Key, err error) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid,
		Message: fmt.Sprintf("%s %q is invalid: %v", key.Kind, key.Name, err),
	}}
}

func resourceOf(key object.Key) schema.GroupResource { return schema.GroupResource{Resource: key.Kind} }
