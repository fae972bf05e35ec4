// Package marks reads and writes the annotations that say what a rollout owns
// in a user's object. They are stored, so their formats never change.
package marks

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
)

const (
	// ManagedBy names the owner of a Service's selector. On a DestinationRule
	// it counts only if there is no Subsets.
	ManagedBy = "argo-rollouts.argoproj.io/managed-by-rollouts"
	// Subsets lists the user's subsets that are pinned, as Claims.
	Subsets = "trafficshift/subsets"
	// ArmSubsets lists the subsets that were added for arms, as Claims.
	ArmSubsets = "trafficshift/arm-subsets"
	// Added is what each owner has added to a router, as Additions.
	Added = "trafficshift/added"
	// Retreats has, by owner, the last write of an abort that no record has taken in.
	Retreats = "trafficshift/retreats"
)

// Claims is a list of SUBSET=OWNER, separated by commas.
type Claims string

// All yields each subset and its owner.
func (c Claims) All(yield func(subset, owner string) bool) {
	for claim := range strings.SplitSeq(string(c), ",") {
		if subset, owner, ok := strings.Cut(claim, "="); ok && !yield(subset, owner) {
			return
		}
	}
}

// Owner returns a subset's owner, or "".
func (c Claims) Owner(name string) string {
	for subset, owner := range c.All {
		if subset == name {
			return owner
		}
	}
	return ""
}

// With returns the claims with a subset's owner set or, if empty, removed.
func (c Claims) With(subset, owner string) Claims {
	owners := edit.With(maps.Collect(c.All), subset, owner)
	claims := slices.Sorted(maps.Keys(owners))
	for i, subset := range claims {
		claims[i] += "=" + owners[subset]
	}
	return Claims(strings.Join(claims, ","))
}

// Additions maps "NAMESPACE/NAME" to what that owner has added.
type Additions map[string]Addition

// Addition is enough to take an owner's routes and arms out of a router even
// when the owner is gone.
type Addition struct {
	Routes []string `json:"routes,omitempty"`
	Arms   []Lane   `json:"arms,omitempty"`
	Stable Lane     `json:"stable"`
	Canary Lane     `json:"canary"`
	// Host is that of the subsets' DestinationRule.
	Host string `json:"host,omitempty"`
	// Prefix and Action name an Ingress's action annotation.
	Prefix string `json:"prefix,omitempty"`
	Action string `json:"action,omitempty"`
	// Rules are digests of the added rules, for a CRD that prunes their names.
	// Buckets are those of them that are for sticky users.
	Rules   []string `json:"rules,omitempty"`
	Buckets []string `json:"buckets,omitempty"`
	// Weighted says that the canary has a weight, and Label is the key of the
	// label that was added.
	Weighted bool   `json:"weighted,omitempty"`
	Label    string `json:"label,omitempty"`
}

// Empty reports whether there is nothing to take out, and so nothing to store.
func (a *Addition) Empty() bool {
	return len(a.Routes)+len(a.Rules)+len(a.Arms) == 0 && a.Action == "" && !a.Weighted
}

// Equal reports whether two marks are stored alike.
func (a *Addition) Equal(b *Addition) bool {
	return slices.Equal(a.Routes, b.Routes) && slices.Equal(a.Rules, b.Rules) && slices.Equal(a.Buckets, b.Buckets) && slices.Equal(a.Arms, b.Arms) &&
		a.Weighted == b.Weighted && a.Stable == b.Stable && a.Canary == b.Canary && [...]string{a.Host, a.Prefix, a.Action, a.Label} == [...]string{b.Host, b.Prefix, b.Action, b.Label}
}

// Lane is traffic.LaneID with a stored form.
type Lane struct {
	Subset  string `json:"subset,omitempty"`
	Service string `json:"service,omitempty"`
}

// Name returns an owner as marks spell it: a Rollout by its name, as upstream
// does, and any other as KIND.GROUP:NAME, which no Rollout can be called.
func Name(owner patch.Ref) string {
	group, _, _ := strings.Cut(owner.APIVersion, "/")
	if owner.Kind == "Rollout" && (group == "" || group == "argoproj.io") {
		return owner.Name
	}
	return owner.Kind + "." + group + ":" + owner.Name
}

// Describe returns a name in a mark as messages give it.
func Describe(name string) string {
	if !strings.Contains(name, ":") {
		return "Rollout " + strconv.Quote(name)
	}
	return strconv.Quote(name)
}

// Key returns an owner's key in Additions.
func Key(owner patch.Ref) string { return owner.Namespace + "/" + Name(owner) }

// Decode reads a JSON annotation. One that is absent or mangled is empty.
func Decode[T any](annotations map[string]string, key string) (value T) {
	if text := annotations[key]; text != "" {
		var decoded T
		if json.Unmarshal([]byte(text), &decoded) == nil {
			return decoded
		}
	}
	return value
}

// Set returns annotations with one entry of a JSON annotation set or, if it is
// not to be kept, removed. The annotation goes with its last entry.
func Set[V any](annotations map[string]string, key, entry string, value V, keep bool) map[string]string {
	entries := map[string]V{}
	maps.Copy(entries, Decode[map[string]V](annotations, key))
	entries[entry] = value
	if !keep {
		delete(entries, entry)
	}
	if len(entries) == 0 {
		return edit.With(annotations, key, "")
	}
	return edit.With(annotations, key, string(edit.JSON(entries)))
}

// WithAddition returns annotations that record what an owner has added.
func WithAddition(annotations map[string]string, owner patch.Ref, added Addition) map[string]string {
	return Set(annotations, Added, Key(owner), added, !added.Empty())
}

// Owners returns the owners that some names in an object's marks stand for. A name may
// have a namespace, as the keys of Additions do. Marks have no version, so the APIVersion
// of an owner that is no Rollout ends in its slash.
func Owners(object metav1.Object, names ...string) (owners []patch.Ref) {
	for _, name := range names {
		namespace, rest, qualified := strings.Cut(name, "/")
		if !qualified {
			namespace, rest = object.GetNamespace(), name
		}
		if groupKind, name, isOther := strings.Cut(rest, ":"); isOther {
			kind, group, _ := strings.Cut(groupKind, ".")
			owners = append(owners, patch.Ref{APIVersion: group + "/", Kind: kind, Namespace: namespace, Name: name})
		} else if rest != "" {
			owners = append(owners, kinds.Rollout.Named(namespace, rest))
		}
	}
	return owners
}

// Keys returns the keys of a JSON annotation, sorted.
func Keys(annotations map[string]string, key string) []string {
	return slices.Sorted(maps.Keys(Decode[map[string]json.RawMessage](annotations, key)))
}
