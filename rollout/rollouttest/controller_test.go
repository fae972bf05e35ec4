package rollouttest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/rollout/rollouttest"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/traffic"
)

// releases is a kind that has a Rollout's own shape, so that any scenario can be played on it.
var releases = &rollout.Kind{
	GroupVersionKind: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Release"},
	SpecPath:         "/spec",
	Spec: func(object metav1.Object) (v1alpha1.RolloutSpec, error) {
		var release struct{ Spec v1alpha1.RolloutSpec }
		err := store.Convert(object, &release)
		return release.Spec, err
	},
}

func controllerOf(kind *rollout.Kind, options rollout.Options) *rollouttest.Controller {
	return &rollouttest.Controller{
		Kind: kind, ImagePath: "/spec/template/spec/containers/0/image", ReplicasPath: "/spec/replicas", Settle: options.Settle, ALBSettle: options.ALBSettle,
		Reconcile: func(ctx context.Context, cluster patch.Cluster, owner patch.Ref) (time.Duration, error) {
			plan, planErr := kind.PlanFor(ctx, cluster, owner, options)
			_, err := patch.Apply(ctx, cluster, plan.Changes)
			for _, marked := range object.RoutingKinds {
				found, _ := cluster.Read(ctx, patch.Query{Ref: object.Key{Kind: marked}.Ref()})
				for _, o := range found {
					changes, releaseErr := kind.ReleaseInstance(ctx, cluster, o, "")
					_, applyErr := patch.Apply(ctx, cluster, changes)
					err = errors.Join(err, releaseErr, applyErr)
				}
			}
			return plan.RequeueAfter, errors.Join(planErr, err)
		},
	}
}

var (
	asRelease = strings.NewReplacer(
		"argoproj.io/v1alpha1\nkind: Rollout\n", "example.com/v1\nkind: Release\n", "Rollout/", "Release/",
		"rollouts/status", "releases/status", "{rollouts:", "{releases:", " rollouts:", " releases:", "[rollouts]", "[releases]",
	)
	// These are about what upstream or a Rollout alone has stored, or have settings that a Controller overrides.
	onlyForRollouts = regexp.MustCompile(`handover|managed-by-rollouts|managed-alb-|kind: Rollout[,}]|(?m:^(settle|albSettle|signs|plugins|anyInstance):)`)
)

func TestAnyOwnerPassesTheScenarios(t *testing.T) {
	t.Parallel()
	paths, played := must(filepath.Glob("../../testdata/scenarios/*.yaml")), 0
	options := rollouttest.Options{Controller: controllerOf(releases, rollout.Options{Settle: 2 * time.Second, ALBSettle: 2 * time.Second})}
	for _, path := range paths {
		if text := string(must(os.ReadFile(path))); !onlyForRollouts.MatchString(text) {
			played++
			if _, err := rollouttest.Simulate(t.Context(), []byte(asRelease.Replace(text)), options); err != nil {
				t.Errorf("%s: %v", filepath.Base(path), err)
			}
		}
	}
	if played < len(paths)*3/4 {
		t.Errorf("played only %d of %d scenarios", played, len(paths))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func shop(t *testing.T, steps ...string) *rollouttest.Cluster {
	t.Helper()
	app := fixture.App{Router: fixture.Subsets, Replicas: 4, Steps: []string{"setWeight: 25", "pause: {}", "setWeight: 50", "pause: {}"}}
	cluster := must(rollouttest.NewCluster([]byte(app.YAML()), rollouttest.Options{}))
	if err := cluster.Play(append([]string{"wait: 1m", "setImage: web:v2"}, steps...)...); err != nil {
		t.Fatal(err)
	}
	return cluster
}

var web = patch.Ref{APIVersion: v1alpha1.APIVersion, Kind: "Rollout", Namespace: "default", Name: "web"}

func read(t *testing.T, cluster *rollouttest.Cluster) metav1.Object {
	return must(cluster.Read(t.Context(), patch.Query{Ref: web}))[0]
}

func position(t *testing.T, cluster *rollouttest.Cluster) rollout.Position {
	return must(rollout.PlanFor(t.Context(), cluster, web, rollout.Options{})).Progress.Position
}

func TestALateApprovalApprovesNothingElse(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile []string
		endsFull  bool
	}{
		"another revision": {[]string{"setImage: web:v3"}, true},
		"an abort":         {[]string{"do: abort"}, true},
		"another step":     {[]string{"do: promote"}, false},
		"another attempt":  {[]string{"do: abort", "wait: 1m", "do: retry"}, false},
		"other steps":      {[]string{"patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/canary/steps/1, value: {pause: {duration: 1h}}}]}"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := shop(t, "wait: 1m")
			ro, approved := read(t, cluster), position(t, cluster)
			late := []patch.Changes{must(rollout.Promote(ro)), must(rollout.PromoteAt(ro, approved))}
			if c.endsFull {
				late = append(late, must(rollout.PromoteFull(ro)))
			}
			if err := cluster.Play(append(c.meanwhile, "wait: 1m")...); err != nil {
				t.Fatal(err)
			}
			ro = read(t, cluster)
			for _, changes := range late {
				if _, err := patch.Apply(t.Context(), cluster.User(), changes); !errors.Is(err, patch.ErrStale) || read(t, cluster) != ro {
					t.Errorf("%s: got %v, want ErrStale and no change", changes.Writes[0].Reason, err)
				}
			}
			if _, err := rollout.PromoteAt(ro, approved); !errors.Is(err, patch.ErrStale) {
				t.Errorf("PromoteAt: got %v, want ErrStale", err)
			}
		})
	}
}

func TestABlueGreenApprovalIsForItsPause(t *testing.T) {
	cluster := must(rollouttest.NewCluster([]byte(blueGreenApp), rollouttest.Options{}))
	if err := cluster.Play("wait: 1m", "setImage: web:v2", "wait: 0s"); err != nil {
		t.Fatal(err)
	}
	if _, err := rollout.PromoteAt(read(t, cluster), position(t, cluster)); err == nil || !strings.Contains(err.Error(), "awaits no approval") {
		t.Errorf("before the pause: got %v", err)
	}
	if err := cluster.Play("wait: 1m"); err != nil {
		t.Fatal(err)
	}
	must(patch.Apply(t.Context(), cluster.User(), must(rollout.PromoteAt(read(t, cluster), position(t, cluster)))))
	if err := cluster.Play("wait: 1m"); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]float64{"web:v2": 100}, must(cluster.Shares("web"))); diff != "" {
		t.Error(diff)
	}
}

const blueGreenApp = `
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy: {blueGreen: {activeService: web, autoPromotionEnabled: false}}
`

func TestAMistakenPathIsNamed(t *testing.T) {
	app := fixture.App{Router: fixture.Subsets, Replicas: 4}
	controller := controllerOf(releases, rollout.Options{})
	controller.ImagePath, controller.ReplicasPath = "/spec/imag", "/spec/replica"
	cluster := must(rollouttest.NewCluster([]byte(asRelease.Replace(app.YAML())), rollouttest.Options{Controller: controller}))
	for step, want := range map[string]string{"setImage: web:v2": "ImagePath", "scale: 2": "ReplicasPath"} {
		if err := cluster.Play(step); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error that names %s", step, err, want)
		}
	}
	if cluster.Advance(-time.Second) == nil {
		t.Error("time went back")
	}
}

func TestAPlanSaysWhereTheUpdateIs(t *testing.T) {
	cluster := shop(t, "wait: 0s")
	plan := func() rollout.Plan {
		return must(rollout.PlanFor(t.Context(), cluster, web, rollout.Options{Settle: 2 * time.Second}))
	}
	at := plan().Progress
	check := func(want rollout.Progress, wait traffic.Wait) {
		t.Helper()
		got := plan()
		want.Revision, want.Stable, want.Steps = at.Revision, at.Stable, 4
		want.Attempt, want.StepHash = 2, at.StepHash
		wait.Message, wait.Revision = got.Waits[0].Message, at.Revision
		if diff := cmp.Diff(want, got.Progress) + cmp.Diff(wait, got.Waits[0]); diff != "" || at.Revision == at.Stable {
			t.Error(diff)
		}
	}
	starting := rollout.Progress{Phase: v1alpha1.RolloutProgressing, Weights: rollout.Weights{Stable: 100}}
	check(starting, traffic.Wait{Reason: traffic.WaitPods, Object: object.Key{Kind: "ReplicaSet", Namespace: "default", Name: "web-" + at.Revision}.Ref(), Needed: 1})

	if err := errors.Join(cluster.Advance(time.Second), cluster.Play("wait: 0s")); err != nil {
		t.Fatal(err)
	}
	check(starting, traffic.Wait{Reason: traffic.WaitSettle, Object: object.Key{Kind: "DestinationRule", Namespace: "default", Name: "web"}.Ref(), Until: cluster.Now().Add(2 * time.Second)})

	if err := cluster.Play("wait: 1m"); err != nil {
		t.Fatal(err)
	}
	paused := rollout.Progress{Phase: v1alpha1.RolloutPaused, Position: rollout.Position{Step: 1}, Gate: rollout.Gate{Kind: rollout.GatePause}, Weights: rollout.Weights{Stable: 75, Canary: 25}}
	check(paused, traffic.Wait{Reason: traffic.WaitPaused, Object: web})
}

func TestAClusterJudgesATestsOwnWrites(t *testing.T) {
	cluster := shop(t, "wait: 1m")
	stable := must(rollout.PlanFor(t.Context(), cluster, web, rollout.Options{})).Progress.Stable
	err := cluster.Write(t.Context(), patch.Write{
		Verb: patch.MergePatch, Target: object.Key{Kind: "ReplicaSet", Namespace: "default", Name: "web-" + stable}.Ref(), Body: []byte(`{"spec":{"replicas":0}}`),
	})
	if violation := cluster.Err(); err != nil || !errors.Is(violation, rollouttest.ErrViolation) || cluster.Err() != nil {
		t.Errorf("got %v and %v, want a violation once", err, violation)
	}
	if diff := cmp.Diff(map[string]float64{"": 75, "web:v2": 25}, must(cluster.Shares("web"))); diff != "" {
		t.Error(diff)
	}
}

func TestAnOwnerThatDoesNotDecodeCanBeAborted(t *testing.T) {
	app := fixture.App{Router: fixture.Subsets, Replicas: 4, Steps: []string{"setWeight: 25", "pause: {}"}}
	options := rollouttest.Options{Controller: controllerOf(releases, rollout.Options{})}
	err := must(rollouttest.NewCluster([]byte(asRelease.Replace(app.YAML())), options)).Play(
		"wait: 1m", "setImage: web:v2", "await: {phase: Paused}", "patch: {object: Release/web, merge: {spec: {minReadySeconds: soon}}}", "do: abort",
		"await: {share: {web:v1: 100}, field: [{object: Release/web, path: .status.message, matches: 'InvalidSpec.*Release default/web.*minReadySeconds'}]}",
		"await: {pods: {web:v1: 4, web:v2: 0}, within: 1m}",
	)
	if err != nil {
		t.Error(err)
	}
}
