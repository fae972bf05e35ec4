package object

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// OwnKind is a kind of a test's own, which takes the place of Rollouts. Its objects are
// stored and served as they are written, and [As] gives the Rollout that describes one.
// A nil OwnKind is that of Rollouts.
type OwnKind struct {
	Kind     string
	Describe func(metav1.Object) (*v1alpha1.Rollout, error)
	// ImagePath and ReplicasPath are the JSON pointers at which a user changes those.
	ImagePath, ReplicasPath string
}

// RolloutKind returns the name of the kind.
func (k *OwnKind) RolloutKind() string {
	if k == nil {
		return Rollout
	}
	return k.Kind
}

// IsRollout reports whether a kind is that of Rollouts, or takes their place.
func IsRollout(kind string) bool {
	t := TypeOf(kind)
	return kind == Rollout || t != nil && t.standsIn
}

// Decode is [Decode] for a cluster that has the kind.
func (k *OwnKind) Decode(key Key, data []byte, previous *Object) (*Object, error) {
	if k == nil || key.Kind != k.Kind {
		return Decode(key, data, previous)
	}
	o, err := Decode(key, data, nil)
	if err != nil {
		return nil, err
	}
	ro, err := k.Describe(o.Copy().Value())
	if err != nil {
		return nil, err
	}
	o.value, o.Meta = ro, &ro.ObjectMeta
	return o, nil
}
