package judge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// waitingCondition may explain a wait for which upstream has a fixed message.
const waitingCondition = "trafficshift/Waiting"

var (
	// specific matches the name of an object, a revision, a step or a field, or an abort.
	specific = regexp.MustCompile(`\b(revision|step) \d|\b(spec|status|metadata)\.\w|\b(maxSurge|maxUnavailable|Inconclusive\w+|update is aborted)\b|` +
		`\b(arm|subset|route|lane|AnalysisRun|AnalysisTemplate|Deployment|DestinationRule|Experiment|(HTTP|GRPC|TCP|TLS)Route|Ingress|Pod|PodDisruptionBudget|ReplicaSet|ResourceQuota|Service|VirtualService) \S`)
	// ending matches the words that say what would end a wait.
	ending = regexp.MustCompile(`\b(continues|starts|ends) (when|on|after|with|once|at) \S|\buntil \S|\bwaiting for [^;]+ before \S`)
	// problem matches "object: field: found; what to do".
	problem = regexp.MustCompile(`^InvalidSpec: .*\S: \S.*: \S.*; \S`)
)

// Idle is G5 for the i-th Rollout when the controller, with a current cache, has
// nothing to write: the status must say what it waits for. It returns "" if so.
func (j *Judge) Idle(w object.World, i int) string {
	app, s := j.App(w, i), &j.subjects[i]
	if recorded := s.aborted && revisionOf(w, app, s.revision) != nil; recorded != s.abortRecorded {
		j.edit(i).abortRecorded = recorded
	}
	status := &app.Rollout.Status
	switch {
	case status.Phase == "":
		return app.Key.String() + " has no status.phase"
	case status.Phase != v1alpha1.RolloutHealthy && !explained(status):
		return fmt.Sprintf("%s is %s, and status.message does not say what holds it up and what would end the wait: %q", app.Key, status.Phase, status.Message)
	}
	dead := s.unanswered(dataplane.ViewOf(w), app)
	named := func(leg dataplane.Leg) bool {
		return strings.Contains(status.Message, leg.Service) || leg.Subset != "" && strings.Contains(status.Message, leg.Subset)
	}
	if len(dead) > 0 && !s.unknowable() && (!strings.Contains(status.Message, "unanswered") || !slices.ContainsFunc(dead, named)) {
		return fmt.Sprintf("requests to %s go unanswered, and status.message of %s does not say so: %q", dead[0].Lane, app.Key, status.Message)
	}
	return ""
}

// Untold is G5 for the i-th Rollout while a write to target is refused again and again:
// the status must tell of a refusal. It returns "" if so.
func (j *Judge) Untold(w object.World, i int, target object.Key) string {
	if app := j.App(w, i); !strings.Contains(app.Rollout.Status.Message, "refused") {
		return fmt.Sprintf("writes to %s are refused, and status.message of %s does not say so: %q", target, app.Key, app.Rollout.Status.Message)
	}
	return ""
}

func explained(status *v1alpha1.RolloutStatus) bool {
	explains := func(text string) bool { return specific.MatchString(text) && ending.MatchString(text) }
	own := status.Message
	if strings.Count(own, "; ") > 1 {
		// Upstream's words come first, and name a revision whatever the cause.
		_, own, _ = strings.Cut(own, "; ")
	}
	return explains(own) || problem.MatchString(status.Message) ||
		status.Message != "" && status.Phase != v1alpha1.RolloutProgressing &&
			slices.ContainsFunc(status.Conditions, func(c v1alpha1.Condition) bool { return c.Type == waitingCondition && explains(c.Message) })
}

// unanswered returns the lanes that have requests and no pod. Before anything
// has served there are no requests to lose.
func (h *history) unanswered(view dataplane.View, app dataplane.App) (dead dataplane.Legs) {
	if app.Replicas() == 0 || h.stable == "" && workloadReplicas(app) == 0 {
		return nil
	}
	app = app.AsListed() // a status need not speak of what its spec has dropped
	for route := range routesOf(app, view.Routing) {
		if app.Steers(route) {
			dead = append(dead, slices.DeleteFunc(view.Follow(route).Legs, func(leg dataplane.Leg) bool { return leg.Answered || !app.IsLane(leg.Lane) })...)
		}
	}
	return dead
}

// passedUnanswered is the part of G5 that holds the steps while requests are lost.
func (t *trial) passedUnanswered() string {
	from := t.was.Step()
	if t.Target != t.app.Key || t.app.Step() <= from || stepIndex(&t.app.Rollout.Status) <= stepIndex(&t.was.Rollout.Status) || t.was.Rollout.Status.CurrentPodHash != t.revision || t.skipsSteps(t.app) {
		return ""
	}
	view, step := dataplane.ViewOf(t.Before), t.app.Canary.Steps[from]
	dead := t.unanswered(view, t.was)
	// Without a stable pod, going on is the cure.
	if len(dead) == 0 || len(t.unanswered(view, t.app)) == 0 || t.stablePods(t.was, view.Pods) == 0 || step.Pause == nil && step.SetWeight == nil && step.Analysis == nil {
		return ""
	}
	return fmt.Sprintf("step %d is completed while requests to %s go unanswered", from, dead[0].Lane)
}
