package subsets

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

const subsetsPath edit.Path = "/spec/subsets"

// rule is the DestinationRule as it was read.
type rule struct {
	mesh.Rule
	annotations  map[string]string
	claims, arms marks.Claims
}

func ruleOf(object metav1.Object) rule {
	annotations := object.GetAnnotations()
	return rule{mesh.RuleOf(object), annotations, marks.Claims(annotations[marks.Subsets]), marks.Claims(annotations[marks.ArmSubsets])}
}

func (s *set) readRule() {
	object := s.config.DestinationRule
	s.rule = ruleOf(object)
	s.guards = append(s.guards, mesh.DestinationRule.Guard(object))
	if host := s.config.Host; host != nil {
		s.guards = append(s.guards, s.guardOf(*host))
	}
	s.readSubset(s.config.StableSubset, traffic.Stable)
	s.readSubset(s.config.CanarySubset, traffic.Canary)
	for _, arm := range s.config.Arms {
		if arm.ID.Subset != "" && (arm.Like.Subset != "" || s.rule.Find(arm.ID.Subset) >= 0) {
			s.readArmSubset(arm.ID.Subset, arm.Role)
		}
	}
	for name, owner := range s.rule.arms.All {
		known := slices.ContainsFunc(s.lanes, func(lane traffic.Lane) bool { return lane.ID.Subset == name })
		if owner == s.owner && !known {
			s.readArmSubset(name, "")
		}
	}
}

func (s *set) readSubset(name string, role traffic.Role) {
	object, id := s.config.DestinationRule, traffic.LaneID{Subset: name}
	i := s.rule.Find(name)
	if i < 0 {
		names := make([]string, s.rule.Len())
		for j := range names {
			names[j] = s.rule.Name(j)
		}
		s.problems = append(s.problems, traffic.Problem{
			Object: mesh.DestinationRule.Ref(object), Field: "spec.subsets",
			Detail: fmt.Sprintf("has no subset %q for the %s revision (it has %q)", name, role, names),
			Fix:    "add the subset, or name one of those in " + s.config.Owner.String(),
		})
		s.lanes = append(s.lanes, traffic.Lane{ID: id, Role: role, Missing: true})
		return
	}
	labels := s.rule.Labels(i)
	s.checkSelector(mesh.DestinationRule, object, func() string { return fmt.Sprintf("spec.subsets[%d].labels", i) }, labels)
	s.checkOwner(mesh.DestinationRule, object, id, marks.Subsets, s.rule.claims.Owner(name))
	s.lanes = append(s.lanes, s.subsetLane(name, role, labels))
}

// subsetLane returns a subset that exists. Its labels, which it takes over, narrow its host's selector.
func (s *set) subsetLane(name string, role traffic.Role, labels map[string]string) traffic.Lane {
	lane := traffic.Lane{
		ID: traffic.LaneID{Subset: name}, Role: role, Hash: s.hashIn(labels), Selector: labels,
		ResourceVersion: s.config.DestinationRule.GetResourceVersion(),
	}
	unpin(lane.Selector, s.config.HashLabel)
	switch host := s.config.Host; {
	case host == nil:
	case host.Object == nil:
		lane.Broken = kinds.Service.Named(s.config.Owner.Namespace, host.Name).String() + ", the host of the subsets, was not found; continues when it exists"
	default:
		for key, value := range host.Object.Spec.Selector {
			if own, has := lane.Selector[key]; has && own != value {
				lane.Broken = fmt.Sprintf("%s and %s select by different values of one label; continues when they agree", lane.ID, kinds.Service.Ref(host.Object))
			}
			lane.Selector[key] = value
		}
	}
	return lane
}

// testSubset makes a patch depend on a subset being where and as it was read.
func (s *set) testSubset(p *edit.Patch, i int) {
	p.Test("/spec/host", s.rule.Host())
	p.Test(subsetsPath.Index(i).Key("name"), s.rule.Name(i))
	if labels := s.rule.Labels(i); len(labels) > 0 {
		p.Test(subsetsPath.Index(i).Key("labels"), labels)
	}
}

func (s *set) readArmSubset(name string, role traffic.Role) {
	lane := traffic.Lane{ID: traffic.LaneID{Subset: name}, Role: role, Missing: true}
	if i := s.rule.Find(name); i >= 0 {
		lane = s.subsetLane(name, role, s.rule.Labels(i))
	}
	s.lanes = append(s.lanes, lane)
}

// ruleEdit is one write to the DestinationRule in the making.
type ruleEdit struct {
	*set
	patch           edit.Patch
	claims, arms    marks.Claims
	reasons         []string
	removed         []int
	added           int
	repair, retreat bool
}

func (s *set) editRule() ruleEdit { return ruleEdit{set: s, claims: s.rule.claims, arms: s.rule.arms} }

func (s *set) writeRule(moves []traffic.LaneMove) []patch.Write {
	e := s.editRule()
	for _, lane := range s.lanes {
		switch move := moveOf(moves, lane.ID); {
		case lane.ID.Subset == "":
		case lane.Role == traffic.Stable || lane.Role == traffic.Canary:
			e.point(lane, move)
		default:
			e.keepArm(lane, move)
		}
	}
	return e.write()
}

func (e *ruleEdit) write() []patch.Write {
	if e.reasons == nil && e.claims == e.rule.claims && e.arms == e.rule.arms {
		return nil
	}
	slices.Sort(e.removed)
	for _, i := range slices.Backward(e.removed) {
		e.patch.Remove(subsetsPath.Index(i))
	}
	annotations := edit.With(edit.With(e.rule.annotations, marks.Subsets, string(e.claims)), marks.ArmSubsets, string(e.arms))
	annotations[marks.ManagedBy] = cmp.Or(annotations[marks.ManagedBy], e.owner)
	e.patch.Map("/metadata/annotations", e.rule.annotations, e.withInstance(annotations))
	var events []patch.Event
	if e.repair {
		events = marks.Drift(mesh.DestinationRule, e.config.DestinationRule, "subsets", e.config.FieldManager)
	}
	reason := cmp.Or(strings.Join(e.reasons, "; "), "record who owns the subsets")
	return []patch.Write{e.patch.WriteFor(e.retreat && len(e.reasons) == 1, mesh.DestinationRule, e.config.DestinationRule, reason, events...)}
}

func (e *ruleEdit) point(lane traffic.Lane, move *traffic.LaneMove) {
	name := lane.ID.Subset
	claimed := e.claims.Owner(name) != ""
	if !claimed && (move != nil || lane.Hash != "") {
		e.claims = e.claims.With(name, e.owner)
	}
	if move == nil {
		return
	}
	i := e.rule.Find(name)
	labels := e.rule.Labels(i)
	if move.Retreat {
		e.retreat = true
		e.testSubset(&e.patch, i)
	}
	e.patch.Map(subsetsPath.Index(i).Key("labels"), labels, e.pointed(labels, move))
	e.reasons = append(e.reasons, move.Reason)
	e.repair = e.repair || lane.Hash == "" && (claimed || move.Repair)
}

// keepArm makes, updates or removes an arm's subset.
func (e *ruleEdit) keepArm(lane traffic.Lane, move *traffic.LaneMove) {
	name := lane.ID.Subset
	i := e.rule.Find(name)
	if move != nil && move.Remove || move == nil && lane.Missing {
		e.arms = e.arms.With(name, "")
		if move != nil {
			e.removed, e.reasons = append(e.removed, i), append(e.reasons, move.Reason)
		}
		return
	}
	a := slices.IndexFunc(e.config.Arms, func(arm ArmCopy) bool { return arm.ID == lane.ID && e.rule.Find(arm.Like.Subset) >= 0 })
	if a < 0 {
		return
	}
	arm, hash, reason := &e.config.Arms[a], lane.Hash, "keep "+lane.ID.String()+" in step with "+e.config.Arms[a].Like.String()
	if move != nil {
		hash, reason = move.Hash, move.Reason
	}
	model := e.rule.Find(arm.Like.Subset)
	own := jsontree.Tree{"name": name, "labels": e.armSelector(arm, e.rule.Labels(model), hash)}
	if e.arms.Owner(name) == "" {
		e.arms = e.arms.With(name, e.owner)
	}
	if i >= 0 && e.inStep(i, model, own, arm.Bare) {
		return
	}
	// A new copy goes last, so that the indexes of the others stay as read.
	if i >= 0 {
		e.removed = append(e.removed, i)
	}
	path := subsetsPath.Index(e.rule.Len() + e.added)
	e.added++
	e.reasons = append(e.reasons, reason)
	if arm.Bare {
		e.patch.Set(path, own)
		return
	}
	e.patch.Copy(subsetsPath.Index(model), path)
	e.patch.Set(path.Key("name"), name)
	e.patch.Set(path.Key("labels"), own["labels"])
	if e.rule.hasPolicy(model) {
		e.reasons = append(e.reasons, arm.inheritsPolicy())
	}
}

// hasPolicy reports whether the i-th subset has a traffic policy of its own.
func (r rule) hasPolicy(i int) bool {
	subsets := jsontree.List(r.Tree()["subsets"])
	return i < len(subsets) && jsontree.Object(subsets[i])["trafficPolicy"] != nil
}

func (e *ruleEdit) inStep(i, model int, own jsontree.Tree, bare bool) bool {
	subsets, want := jsontree.List(e.rule.Tree()["subsets"]), jsontree.Tree{}
	if len(subsets) != e.rule.Len() {
		return true // a message that does not encode cannot be compared
	}
	if !bare {
		maps.Copy(want, jsontree.Object(subsets[model]))
	}
	maps.Copy(want, own)
	return edit.SameJSON(subsets[i], want)
}
