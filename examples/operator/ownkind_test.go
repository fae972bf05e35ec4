package main

import (
	"context"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/gate"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

// TestOwnKind runs the kind App on a server that has none of Argo's CRDs.
func TestOwnKind(t *testing.T) {
	t.Parallel()
	c := startClusterWith(t, "../app/deploy")
	c.installIstio(t)
	kubeconfig := c.addUser(t, "app", "system:masters")
	t.Run("in package controller", func(t *testing.T) { testKindOption(kubeconfig, c.newUser(t)) })
	t.Run("in the example", func(t *testing.T) { testAppOperator(kubeconfig, c.newUser(t)) })
}

const appPhase = "{.status.rollout.phase}"

func testAppOperator(kubeconfig string, u user) {
	binary := filepath.Join(u.t.TempDir(), "app")
	if output, err := exec.Command("go", "-C", "../app", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		u.t.Fatalf("%v:\n%s", err, output)
	}
	startController(u.t, kubeconfig, exec.Command(binary))
	command := func(body string) {
		check(u.t, u.client.Status().Patch(u.t.Context(), named("app/web"), client.RawPatch(types.MergePatchType, []byte(`{"status": {"rollout": `+body+`}}`))))
	}
	update := func(image string) {
		u.merge("app/web", `{"spec": {"image": "`+image+`"}}`)
		u.await("vs/web", weights, "75 25")
		u.await("app/web", appPhase, "Paused")
	}
	u.apply("../app/testdata/web.yaml")
	u.await("app/web", appPhase, "Healthy")

	update("web:v2")
	command(`{"abort": true}`)
	u.await("vs/web", weights, "100 0")
	u.await("app/web", appPhase, "Degraded")

	update("web:v3")
	command(`{"pauseConditions": null}`)
	u.await("app/web", appPhase, "Healthy")
	hash := u.await("app/web", "{.status.rollout.currentPodHash}", `\S+`)
	u.await("dr/web", subsetHashes, hash+" "+hash)

	u.delete("app/web")
	u.await("dr/web", subsetHashes, "")
}

func testKindOption(kubeconfig string, u user) {
	type app struct{ Spec struct{ Image string } }
	var routed v1alpha1.Rollout
	check(u.t, runtime.DefaultUnstructuredConverter.FromUnstructured(u.read("testdata/subsets.yaml")[0].Object, &routed))
	routed.Spec.Strategy.Canary.Steps = []v1alpha1.Step{{SetWeight: new(int32(25))}, {Plugin: &v1alpha1.PluginStep{Name: "ticket"}}}
	verdicts, aborts := make(chan gate.Outcome), atomic.Int64{}

	server, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	check(u.t, err)
	mgr, err := manager.New(server, manager.Options{Metrics: metrics.Options{BindAddress: "0"}})
	check(u.t, err)
	check(u.t, controller.Add(mgr, controller.Options{
		Namespaces: []string{u.namespace}, Settle: -1,
		Kind: &rollout.Kind{GroupVersionKind: kindsByShortName["app"], StatusPath: "/status/rollout", Spec: rollout.SpecOf(func(a *app) v1alpha1.RolloutSpec {
			spec := routed.Spec.DeepCopy()
			spec.Template.Spec.Containers[0].Image = a.Spec.Image
			return *spec
		})},
		Plugins: map[string]controller.Plugin{"ticket": func(ctx context.Context, _ gate.Call) (verdict gate.Verdict) {
			select {
			case verdict.Outcome = <-verdicts:
			case <-ctx.Done():
			}
			return verdict
		}},
		OnEvent: func(event *corev1.Event) {
			if event.Reason == patch.ReasonAborted && event.InvolvedObject.Kind == "App" {
				aborts.Add(1)
			}
		},
	}))
	u.start(mgr)
	decide := func(image string, outcome gate.Outcome, phase string) {
		u.merge("app/web", `{"spec": {"image": "`+image+`"}}`)
		u.await("vs/web", weights, "75 25")
		u.await("app/web", "{.status.rollout.canary.stepPluginStatuses[*].phase}", "Running")
		verdicts <- outcome
		u.await("app/web", appPhase, phase)
		u.await("vs/web", weights, "100 0")
	}
	u.apply("../app/testdata/web.yaml")
	u.await("app/web", appPhase, "Healthy")
	decide("web:v2", gate.Fail, "Degraded")
	awaitCount(u.t, "aborts were told", &aborts, 1)
	decide("web:v3", gate.Pass, "Healthy")

	u.delete("app/web")
	u.await("dr/web", subsetHashes, "")
}
