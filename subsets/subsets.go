// Package subsets reads and writes lanes: the subsets of a DestinationRule and
// the selectors of Services. It changes only the hash labels of a user's lane,
// and marks the lane with its owner so that a second claimant is refused.
package subsets

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Config says which lanes a rollout has. Its objects are never modified.
type Config struct {
	// Owner is the object that the lanes are moved for.
	Owner patch.Ref
	// InstanceID, if set, is recorded with the marks. It says which of several
	// controllers is to release them.
	InstanceID string
	// HashLabel is the label that tells revisions apart. A Deployment's
	// pod-template-hash counts as a pin too, and goes when a lane is pointed.
	HashLabel string
	// FieldManager is the name under which the caller writes, so that a revert
	// by another can be told. It defaults to "rollouts-controller".
	FieldManager string
	// PodLabels, if set, are labels that every lane's selector must accept. A Service
	// must then select by one of them.
	PodLabels map[string]string

	// DestinationRule, if set, has the two subsets. It is unstructured, or a
	// struct whose field Spec is the istio.io/api message.
	DestinationRule            metav1.Object
	StableSubset, CanarySubset string
	// Host, if set, is the Service that the subsets divide. They reach only the
	// pods that it selects, and none if it does not exist.
	Host     *Service
	Services []Service
	Arms     []ArmCopy
}

// Names tells one pair of subsets from another.
type Names struct{ Rule, Host, Stable, Canary string }

// Names returns those of the subsets, which are empty if there are none.
func (c *Config) Names() Names {
	if c.DestinationRule == nil {
		return Names{}
	}
	return Names{c.DestinationRule.GetName(), mesh.RuleOf(c.DestinationRule).Host(), c.StableSubset, c.CanarySubset}
}

// Service is a user's Service that is a lane.
type Service struct {
	// Object is nil if the Service does not exist, and then Name names it.
	Object *corev1.Service
	Name   string
	Role   traffic.Role
	// Alternates is [traffic.Lane.Alternates].
	Alternates bool
}

// ArmCopy is a lane that is made as a copy of another, kept in step with it, and
// removed again.
type ArmCopy struct {
	ID   traffic.LaneID
	Role traffic.Role
	// Like is the lane to copy. Without it the arm can only be removed.
	Like traffic.LaneID
	// Bare copies only what is needed to reach the pods.
	Bare bool
	// PodLabels are those of the arm's pods. They win over Like's selector.
	PodLabels map[string]string

	// Controller owns what is made for a Service lane. A subset needs none
	// of the fields from here on.
	Controller metav1.OwnerReference
	// Service and DestinationRules are those that were made, as far as they exist.
	// Rules are listed oldest first, and then by name.
	Service          *corev1.Service
	DestinationRules []metav1.Object
	// LikeDestinationRules are all those for Like's host.
	LikeDestinationRules []metav1.Object
	// TakenRuleNames are the names of the DestinationRules, whoever's they are,
	// that are called as the Service is, or so up to a dot.
	TakenRuleNames []string
}

// set is the lanes of one rollout. It implements [traffic.Lanes].
type set struct {
	config   Config
	owner    string // as marks spell it
	rule     rule
	lanes    []traffic.Lane
	guards   []patch.Guard
	problems []traffic.Problem
	unusable bool
}

// Read returns the lanes and their problems. The lanes are nil if one is another
// owner's or selects the wrong pods; one that is missing can still be emptied.
func Read(config Config) (traffic.Lanes, []traffic.Problem) {
	if field := config.omission(); field != "" {
		return nil, []traffic.Problem{{Object: config.Owner, Field: "subsets.Config." + field, Detail: "is not set", Fix: "set it"}}
	}
	s := &set{config: config, owner: marks.Name(config.Owner), lanes: make([]traffic.Lane, 0, 2+len(config.Services)+len(config.Arms))}
	if config.DestinationRule != nil {
		s.readRule()
	}
	for _, service := range config.Services {
		s.readService(service)
	}
	for i := range config.Arms {
		if arm := &config.Arms[i]; arm.ID.Service != "" {
			s.readArmService(arm)
		}
	}
	if s.unusable {
		return nil, s.problems
	}
	for i := range s.lanes {
		if lane := &s.lanes[i]; lane.ID.Service != "" {
			lane.Object = kinds.Service.Named(config.Owner.Namespace, lane.ID.Service)
		} else {
			lane.Object = mesh.DestinationRule.Ref(config.DestinationRule)
		}
	}
	return s, s.problems
}

func (c *Config) omission() (field string) {
	switch {
	case c.Owner.Name == "":
		return "Owner"
	case c.HashLabel == "":
		return "HashLabel"
	case c.DestinationRule != nil && !mesh.Readable(c.DestinationRule):
		return "DestinationRule"
	case c.DestinationRule != nil && c.StableSubset == c.CanarySubset:
		return "StableSubset or CanarySubset"
	case slices.ContainsFunc(c.Services, func(service Service) bool { return service.Object == nil && service.Name == "" }):
		return "Services"
	}
	return ""
}

func (s *set) Lanes() []traffic.Lane { return s.lanes }

func (s *set) Guards() []patch.Guard { return s.guards }

func (s *set) Write(moves []traffic.LaneMove) (writes []patch.Write) {
	if s.config.DestinationRule != nil {
		writes = s.writeRule(moves)
	}
	for _, service := range s.config.Services {
		if service.Object != nil {
			writes = append(writes, s.writeService(service.Object, moves)...)
		}
	}
	for i := range s.config.Arms {
		if arm := &s.config.Arms[i]; arm.ID.Service != "" {
			writes = append(writes, s.writeArmService(arm, moves)...)
		}
	}
	return writes
}

// Tests implements [traffic.LaneTester].
func (s *set) Tests(id traffic.LaneID) (tests []patch.Write) {
	reason := "test whether " + id.String() + " selects the same pods"
	service := func(object *corev1.Service) {
		if object != nil && len(object.Spec.Selector) > 0 {
			var p edit.Patch
			p.Test("/spec/selector", object.Spec.Selector)
			tests = append(tests, p.WriteIfTestsPass(kinds.Service, object, reason))
		}
	}
	if id.Subset == "" {
		if i := slices.IndexFunc(s.config.Services, func(lane Service) bool { return lane.Object != nil && lane.Object.Name == id.Service }); i >= 0 {
			service(s.config.Services[i].Object)
		}
		return tests
	}
	if i := s.rule.Find(id.Subset); i >= 0 {
		var p edit.Patch
		s.testSubset(&p, i)
		tests = append(tests, p.WriteIfTestsPass(mesh.DestinationRule, s.config.DestinationRule, reason))
	}
	if s.config.Host != nil {
		service(s.config.Host.Object)
	}
	return tests
}

func (s *set) withInstance(annotations map[string]string) map[string]string {
	return marks.WithInstance(annotations, s.config.Owner, s.config.InstanceID)
}

func moveOf(moves []traffic.LaneMove, id traffic.LaneID) *traffic.LaneMove {
	if i := slices.IndexFunc(moves, func(move traffic.LaneMove) bool { return move.Lane == id }); i >= 0 {
		return &moves[i]
	}
	return nil
}

// adoptedLabel pins a lane to a Deployment's pods. It is always treated as
// ours: beside our own label it would leave the lane without pods.
const adoptedLabel = appsv1.DefaultDeploymentUniqueLabelKey

func (s *set) hashIn(selector map[string]string) string {
	if s.config.HashLabel == adoptedLabel {
		return selector[adoptedLabel]
	}
	return selector[s.config.HashLabel] + selector[adoptedLabel]
}

func unpinned(selector map[string]string, hashLabel string) map[string]string {
	selector = edit.Merged(selector)
	unpin(selector, hashLabel)
	return selector
}

func unpin(selector map[string]string, hashLabel string) {
	delete(selector, hashLabel)
	delete(selector, adoptedLabel)
}

func (s *set) pointed(selector map[string]string, move *traffic.LaneMove) map[string]string {
	label := move.HashLabel
	if label == "" {
		label = s.config.HashLabel
	}
	return edit.With(unpinned(selector, s.config.HashLabel), label, move.Hash)
}

// armSelector narrows a model's selector to the pods of an arm.
func (s *set) armSelector(arm *ArmCopy, model map[string]string, hash string) map[string]string {
	selector := map[string]string{s.config.HashLabel: hash}
	for key := range unpinned(model, s.config.HashLabel) {
		if value, ok := arm.PodLabels[key]; ok {
			selector[key] = value
		}
	}
	return selector
}

// checkSelector notes a selector that would leave its lane without pods.
func (s *set) checkSelector(kind kinds.Kind, object metav1.Object, field func() string, selector map[string]string) {
	var wrong []string
	for key, value := range selector {
		if have, ok := s.config.PodLabels[key]; (!ok || have != value) && key != s.config.HashLabel && key != adoptedLabel {
			wrong = append(wrong, fmt.Sprintf("%s=%q", key, value))
		}
	}
	if wrong == nil || s.config.PodLabels == nil {
		return
	}
	slices.Sort(wrong)
	s.unusable = true
	s.problems = append(s.problems, traffic.Problem{
		Object: kind.Ref(object), Field: field(),
		Detail: fmt.Sprintf("selects none of the pods, which lack %s (they have the labels %q)", strings.Join(wrong, ", "), slices.Sorted(maps.Keys(s.config.PodLabels))),
		Fix:    "correct it, or add the label to the pod template",
	})
}

// checkOwner notes a lane that another rollout has claimed.
func (s *set) checkOwner(kind kinds.Kind, object metav1.Object, id traffic.LaneID, mark, owner string) {
	if owner != "" && owner != s.owner {
		s.unusable = true
		s.problems = append(s.problems, traffic.Problem{
			Object: kind.Ref(object), Field: "metadata.annotations[" + mark + "]",
			Detail: fmt.Sprintf("%s belongs to %s", id, marks.Describe(owner)),
			Fix:    "give each its own, or delete that one",
		})
	}
}
