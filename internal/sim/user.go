package sim

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/sim/dataplane"
	"github.com/trafficshift/trafficshift/internal/sim/judge"
	"github.com/trafficshift/trafficshift/internal/sim/kube"
	"github.com/trafficshift/trafficshift/internal/sim/object"
	"github.com/trafficshift/trafficshift/internal/sim/scenario"
	"github.com/trafficshift/trafficshift/patch"
)

// The field managers of a user's writes.
const (
	gitOps  = "argocd-controller"
	kubectl = "kubectl"
)

// fields is the body of a merge patch.
type fields map[string]any

// write sends a request that is not the controller's.
func (r *Run) write(manager string, verb patch.Verb, key object.Key, subresource string, body []byte) error {
	if m := r.scenario.Manifest(key); m != nil && !m.Held {
		return nil
	}
	before := r.cluster.World
	if r.work += len(before); r.work > maxWork {
		return errTooLarge
	}
	if err := r.cluster.Write(patch.Write{Verb: verb, Target: key.Ref(), Subresource: subresource, Body: body}, manager); err != nil {
		return err
	}
	r.judge.Observe(before, r.cluster.World, r.cluster.Now)
	r.announce(before)
	return nil
}

// put creates the selected manifests or, with verb, writes them over what exists.
func (r *Run) put(selection scenario.Selection, verb patch.Verb) error {
	for _, key := range r.scenario.Select(selection) {
		m, verb := r.scenario.Manifest(key), verb
		if verb != kube.Replace && r.cluster.World.Get(key) == nil {
			verb = patch.Create
		}
		if verb != patch.MergePatch {
			r.toPutBack = slices.DeleteFunc(slices.Clone(r.toPutBack), func(k object.Key) bool { return k == key })
		}
		if err := r.write(gitOps, verb, key, "", m.JSON); err != nil {
			return fmt.Errorf("%s: %w", m.Source, err)
		}
	}
	return nil
}

func (r *Run) delete(selection scenario.Selection) error {
	for _, key := range r.scenario.Select(selection) {
		if err := r.write(kubectl, patch.Delete, key, "", []byte("{}")); err != nil {
			return err
		}
	}
	// No controller could know of a lost pod before its ReplicaSet does.
	_, err := r.sync()
	return err
}

func (r *Run) edit(p *scenario.Patch) error {
	key := r.scenario.Resolve(p.Object)
	if p.Merge == nil {
		return r.write(kubectl, patch.JSONPatch, key, "", object.Marshal(lenient(p.JSON)))
	}
	if status := p.Merge["status"]; status != nil && len(p.Merge) == 1 {
		return r.mergeStatus(key, status)
	}
	return r.write(kubectl, patch.MergePatch, key, "", object.Marshal(p.Merge))
}

var listIndex = regexp.MustCompile(`/(\d+|-)$`)

// lenient lets a user replace a member that is missing, as the API server does
// against RFC 6902. The controller may not rely on that.
func lenient(operations []map[string]any) []map[string]any {
	operations = slices.Clone(operations)
	for i, op := range operations {
		if path, _ := op["path"].(string); op["op"] == "replace" && !listIndex.MatchString(path) {
			operations[i] = maps.Clone(op)
			operations[i]["op"] = "add"
		}
	}
	return operations
}

func (r *Run) mergeStatus(key object.Key, status json.RawMessage) error {
	subresource := ""
	if t := object.TypeOf(key.Kind); t != nil && t.StatusApart {
		subresource = "status"
	}
	return r.write(kubectl, patch.MergePatch, key, subresource, object.Marshal(fields{"status": status}))
}

func (r *Run) mergeSpec(key object.Key, spec fields) error {
	return r.write(kubectl, patch.MergePatch, key, "", object.Marshal(fields{"spec": spec}))
}

func (r *Run) setImage(app dataplane.App, image string) error {
	if app.Workload == nil {
		return errors.New("the Rollout's workload does not exist")
	}
	path := "/template/spec/containers/0/image"
	if app.Workload.Kind != object.PodTemplate {
		path = "/spec" + path
	}
	return r.write(kubectl, patch.JSONPatch, app.Workload.Key, "", object.Marshal([]fields{{"op": "add", "path": path, "value": image}}))
}

// command sends what kubectl argo rollouts does. It does not use the library's
// helpers, which are among the things on trial.
func (r *Run) command(app dataplane.App, name string) error {
	switch name {
	case scenario.Abort, scenario.Retry:
		return r.mergeStatus(app.Key, object.Marshal(fields{"abort": name == scenario.Abort}))
	case scenario.Pause, scenario.Resume:
		return r.mergeSpec(app.Key, fields{"paused": name == scenario.Pause})
	case scenario.Restart:
		return r.mergeSpec(app.Key, fields{"restartAt": r.cluster.Now.Format(time.RFC3339)})
	}
	if status := promotion(app, name == scenario.PromoteFull); status != nil {
		if err := r.mergeStatus(app.Key, object.Marshal(status)); err != nil {
			return err
		}
	}
	if !app.Rollout.Spec.Paused {
		return nil
	}
	return r.mergeSpec(app.Key, fields{"paused": false})
}

func promotion(app dataplane.App, full bool) fields {
	status, steps := &app.Rollout.Status, len(app.Canary.Steps)
	run, paused := status.Canary.CurrentStepAnalysisRunStatus, len(status.PauseConditions) > 0
	next := min(app.Step()+1, steps)
	switch {
	case full && status.CurrentPodHash == status.StableRS:
		return nil
	case full:
		return fields{"promoteFull": true}
	case paused && status.ControllerPause && run != nil && run.Status == v1alpha1.AnalysisInconclusive:
		return fields{"pauseConditions": nil, "controllerPause": false, "currentStepIndex": next}
	case paused:
		return fields{"pauseConditions": nil}
	case steps > 0:
		return fields{"pauseConditions": nil, "currentStepIndex": next}
	}
	return nil
}

func (r *Run) setImages(images map[string]scenario.Behaviour) {
	all := map[string]kube.Startup{}
	maps.Copy(all, r.cluster.Images)
	for image, b := range images {
		startup := kube.Startup{
			After:  time.Duration(*cmp.Or(b.ReadyAfter, new(scenario.Duration(kube.Normal.After)))),
			AtMost: *cmp.Or(b.AtMost, &kube.Normal.AtMost),
		}
		r.incurable = slices.DeleteFunc(slices.Clone(r.incurable), func(other string) bool { return other == image })
		if b.ForGood {
			r.incurable = append(r.incurable, image)
		}
		if b.Never {
			startup.AtMost = 0
		}
		if all[image] = startup; startup == kube.Normal {
			delete(all, image)
		}
	}
	r.cluster.Images = all
}

// RunningAnalysis returns the first AnalysisRun that awaits a verdict, or nil.
func (r *Run) RunningAnalysis() *object.Object {
	for _, o := range r.cluster.World.All(object.AnalysisRun) {
		if !judge.PhaseOf(o).Finished() && !object.As[v1alpha1.AnalysisRun](o).Spec.Terminate {
			return o
		}
	}
	return nil
}

func (r *Run) endAnalysis(phase string) error {
	unmet := func() string {
		if r.RunningAnalysis() == nil {
			return "no AnalysisRun is running"
		}
		return ""
	}
	if unmet() != "" {
		if err := r.await(defaultWithin, unmet); err != nil {
			return err
		}
	}
	run := r.RunningAnalysis()
	if run == nil {
		return nil
	}
	return r.mergeStatus(run.Key, object.Marshal(fields{"phase": phase, "message": "ended by the scenario"}))
}
