package sim

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// The field managers of a user's writes.
const (
	gitOps  = "argocd-controller"
	kubectl = "kubectl"
)

// fields is the body of a merge patch.
type fields map[string]any

// User takes the steps of a script that are API requests, in the simulated
// cluster or in a real one.
type User struct {
	Scenario *scenario.Scenario
	// World and Now are as of the start of the step.
	World object.World
	Now   time.Time
	// Send serves a request, under the name of a field manager.
	Send func(manager string, verb patch.Verb, key object.Key, subresource string, body []byte) error
}

// Do sends the requests of a step that is about app.
func (u User) Do(step scenario.Step, app dataplane.App) error {
	switch {
	case step.Apply != nil:
		return u.put(step.Apply, patch.MergePatch)
	case step.Replace != nil:
		return u.put(step.Replace, kube.Replace)
	case step.Delete != nil:
		return u.delete(step.Delete, step.Cascade)
	case step.Patch != nil:
		return u.edit(step.Patch)
	case step.SetImage != "":
		return u.setImage(app, step.SetImage)
	case step.Scale != nil:
		return u.scale(app, *step.Scale)
	}
	return u.command(app, step.Do)
}

// EndAnalysis gives an AnalysisRun its verdict.
func (u User) EndAnalysis(run object.Key, phase string) error {
	return u.mergeStatus(run, object.Marshal(fields{"phase": phase, "message": "ended by the scenario"}))
}

func (r *Run) user() User {
	return User{Scenario: r.scenario, World: r.cluster.World, Now: r.cluster.Now, Send: r.write}
}

// request takes a step for which [scenario.Step.IsRequest] holds.
func (r *Run) request(step scenario.Step, subject int) error {
	app := r.App(subject)
	err := r.user().Do(step, app)
	if err == nil && r.scenario.OwnKind != nil && (step.SetImage != "" || step.Scale != nil) {
		err = tookEffect(step, app, r.App(subject), r.scenario.OwnKind)
	}
	if err == nil && step.Delete != nil {
		// No controller could know of a lost pod before its ReplicaSet does.
		_, err = r.sync()
	}
	return err
}

// tookEffect finds a mistaken path, with which a test would pass without an update.
// A kind may derive its image or its size from the value, so any change will do.
func tookEffect(step scenario.Step, was, is dataplane.App, own *object.OwnKind) error {
	switch {
	case is.Rollout.SpecError != nil, is.Rollout.Generation == was.Rollout.Generation:
	case step.SetImage != "" && is.Image() != step.SetImage && reflect.DeepEqual(is.Template, was.Template):
		return fmt.Errorf("writing %q to %s changes no pod; correct Controller.ImagePath", step.SetImage, own.ImagePath)
	case step.Scale != nil && is.Replicas() != *step.Scale && is.Replicas() == was.Replicas():
		return fmt.Errorf("writing %d to %s does not change replicas; correct Controller.ReplicasPath", *step.Scale, own.ReplicasPath)
	}
	return nil
}

// write sends a request that is not the controller's.
func (r *Run) write(manager string, verb patch.Verb, key object.Key, subresource string, body []byte) error {
	if verb == patch.Create || verb == kube.Replace {
		r.toPutBack = slices.DeleteFunc(slices.Clone(r.toPutBack), func(k object.Key) bool { return k == key })
	}
	if m := r.scenario.Manifest(key); m != nil && !m.Held {
		return nil
	}
	before := r.cluster.World
	if r.work += len(before); r.work > maxWork {
		return ErrTooLarge
	}
	if err := r.cluster.Write(patch.Write{Verb: verb, Target: key.Ref(), Subresource: subresource, Body: body}, manager); err != nil {
		return err
	}
	r.judge.Observe(before, r.cluster.World, r.cluster.Now)
	r.announce(before)
	return nil
}

// put creates the selected manifests or, with verb, writes them over what exists.
func (u User) put(selection scenario.Selection, verb patch.Verb) error {
	keys := u.Scenario.Select(selection)
	for i, key := range keys {
		m, verb := u.Scenario.Manifest(key), verb
		if verb != kube.Replace && u.World.Get(key) == nil && !slices.Contains(keys[:i], key) {
			verb = patch.Create
		}
		if err := u.Send(gitOps, verb, key, "", m.JSON); err != nil {
			return fmt.Errorf("%s: %w", m.Source, err)
		}
	}
	return nil
}

var propagation = map[scenario.Cascade]*metav1.DeletionPropagation{
	scenario.Background: new(metav1.DeletePropagationBackground),
	scenario.Foreground: new(metav1.DeletePropagationForeground),
	scenario.Orphan:     new(metav1.DeletePropagationOrphan),
}

func (u User) delete(selection scenario.Selection, cascade scenario.Cascade) error {
	options := object.Marshal(metav1.DeleteOptions{PropagationPolicy: propagation[cascade]})
	for _, key := range u.Scenario.Select(selection) {
		if err := u.Send(kubectl, patch.Delete, key, "", options); err != nil {
			return err
		}
	}
	return nil
}

func (u User) edit(p *scenario.Patch) error {
	key := u.Scenario.Resolve(p.Object)
	if p.Merge == nil {
		return u.Send(kubectl, patch.JSONPatch, key, "", object.Marshal(lenient(p.JSON)))
	}
	if status := p.Merge["status"]; status != nil && len(p.Merge) == 1 {
		return u.mergeStatus(key, status)
	}
	return u.Send(kubectl, patch.MergePatch, key, "", object.Marshal(p.Merge))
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

func (u User) mergeStatus(key object.Key, status json.RawMessage) error {
	subresource := ""
	if t := object.TypeOf(key.Kind); t != nil && t.StatusApart {
		subresource = "status"
	}
	return u.Send(kubectl, patch.MergePatch, key, subresource, object.Marshal(fields{"status": status}))
}

// setStatus changes fields of a Rollout's status, wherever the object has that.
func (u User) setStatus(app dataplane.App, status fields) error {
	path := ptr.Deref(app.Rollout.Paths, v1alpha1.Paths{Status: "/status"}).Status
	return u.Send(kubectl, patch.MergePatch, app.Key, "status", object.Marshal(edit.Path(path).Around(status)))
}

func (u User) setSpec(app dataplane.App, spec fields) error {
	path := ptr.Deref(app.Rollout.Paths, v1alpha1.Paths{Spec: "/spec"}).Spec
	if path == "" {
		return errors.New("the kind has no SpecPath")
	}
	return u.Send(kubectl, patch.MergePatch, app.Key, "", object.Marshal(edit.Path(path).Around(spec)))
}

func (u User) scale(app dataplane.App, replicas int) error {
	switch own := u.Scenario.OwnKind; {
	case own == nil:
		return u.setSpec(app, fields{"replicas": replicas})
	case own.ReplicasPath == "":
		return errors.New("the controller has no ReplicasPath")
	default:
		return u.Send(kubectl, patch.MergePatch, app.Key, "", object.Marshal(edit.Path(own.ReplicasPath).Around(replicas)))
	}
}

func (u User) setImage(app dataplane.App, image string) error {
	if app.Workload == nil {
		return errors.New("the Rollout's workload does not exist")
	}
	path := "/template/spec/containers/0/image"
	if app.Workload.Kind != object.PodTemplate {
		path = "/spec" + path
	}
	if own := u.Scenario.OwnKind; own != nil && app.Workload.Kind == own.Kind {
		path = own.ImagePath
	}
	return u.Send(kubectl, patch.JSONPatch, app.Workload.Key, "", object.Marshal([]fields{{"op": "add", "path": path, "value": image}}))
}

// command sends what kubectl argo rollouts does. It does not use the library's
// helpers, which are among the things on trial.
func (u User) command(app dataplane.App, name string) error {
	switch name {
	case scenario.Abort, scenario.Retry:
		return u.setStatus(app, fields{"abort": name == scenario.Abort})
	case scenario.Pause, scenario.Resume:
		return u.setSpec(app, fields{"paused": name == scenario.Pause})
	case scenario.Restart:
		return u.setSpec(app, fields{"restartAt": u.Now.Format(time.RFC3339)})
	}
	if status := promotion(app, name == scenario.PromoteFull); status != nil {
		if err := u.setStatus(app, status); err != nil {
			return err
		}
	}
	if !app.Rollout.Spec.Paused {
		return nil
	}
	return u.setSpec(app, fields{"paused": false})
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

// StartupOf fills in what a scenario leaves unsaid about an image.
func StartupOf(b scenario.Behaviour) kube.Startup {
	startup := kube.Startup{
		After:  time.Duration(*cmp.Or(b.ReadyAfter, new(scenario.Duration(kube.Normal.After)))),
		AtMost: *cmp.Or(b.AtMost, &kube.Normal.AtMost),
	}
	if b.Never {
		startup.AtMost = 0
	}
	return startup
}

func (r *Run) setImages(images map[string]scenario.Behaviour) {
	all := map[string]kube.Startup{}
	maps.Copy(all, r.cluster.Images)
	for image, b := range images {
		startup := StartupOf(b)
		r.incurable = slices.DeleteFunc(slices.Clone(r.incurable), func(other string) bool { return other == image })
		if b.ForGood {
			r.incurable = append(r.incurable, image)
		}
		if all[image] = startup; startup == kube.Normal {
			delete(all, image)
		}
	}
	r.cluster.Images = all
}
