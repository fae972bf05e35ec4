package sim

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

const (
	ownPrefix       = "trafficshift/"
	upstreamALBMark = "rollouts.argoproj.io/managed-alb-annotations"
	albPrefix       = "alb.ingress.kubernetes.io/"
)

// frozenCluster is what an earlier release, or upstream's controller, has left.
// The files are never rewritten: every later release must open them.
type frozenCluster struct {
	// form is "format-1", "format-2" or "upstream".
	form, name string
	at         time.Time
	// documents has the Rollout first.
	documents []manifest.Document
}

func (c frozenCluster) String() string { return c.form + "/" + c.name }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func frozenClusters(t *testing.T) (clusters []frozenCluster) {
	t.Helper()
	// Upstream's controller never gets into these states.
	onlyOurs := []string{"adoption", "stand-in", "router-left-the-spec", "blue-green-fast-rollback", "blue-green-withheld"}
	for _, path := range must(filepath.Glob("../testdata/format-*/*.yaml")) {
		c := readFrozen(path)
		if clusters = append(clusters, c); c.form == "format-2" && !slices.Contains(onlyOurs, c.name) {
			clusters = append(clusters, inUpstreamsForm(readFrozen(path)))
		}
	}
	if len(clusters) == 0 {
		t.Fatal("no frozen clusters")
	}
	return clusters
}

func readFrozen(path string) frozenCluster {
	text := string(must(os.ReadFile(filepath.Clean(path))))
	c := frozenCluster{form: filepath.Base(filepath.Dir(path)), name: strings.TrimSuffix(filepath.Base(path), ".yaml")}
	if header := regexp.MustCompile(`^# Frozen at (\S+Z):`).FindStringSubmatch(text); header != nil {
		c.at = must(time.Parse(time.RFC3339, header[1]))
	} else {
		// The earliest files give no time, and those with subsets lack their host.
		c.at = epoch.Add(2 * time.Minute)
		if strings.Contains(text, "kind: DestinationRule") {
			text += "---\n{apiVersion: v1, kind: Service, metadata: {namespace: default, name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}\n"
		}
	}
	c.documents = must(manifest.Read(path, strings.NewReader(text)))
	return c
}

// inUpstreamsForm removes all that only trafficshift stores, and adds what only upstream does.
func inUpstreamsForm(c frozenCluster) frozenCluster {
	c.form = "upstream"
	for _, document := range c.documents {
		o := document.Object
		o.SetLabels(withoutOwnKeys(o.GetLabels()))
		o.SetAnnotations(withUpstreamsActions(withoutOwnKeys(o.GetAnnotations())))
	}
	status := c.documents[0].Object.Object["status"].(map[string]any)
	status["conditions"] = slices.DeleteFunc(status["conditions"].([]any), func(condition any) bool {
		return strings.HasPrefix(condition.(map[string]any)["type"].(string), ownPrefix)
	})
	return c
}

func withoutOwnKeys(all map[string]string) map[string]string {
	others := maps.Clone(all)
	if maps.DeleteFunc(others, func(key, _ string) bool { return strings.HasPrefix(key, ownPrefix) }); len(others) == 0 {
		return nil
	}
	return others
}

// withUpstreamsActions puts the canary first in each ALB action, and lists the ALB's annotations as the Rollout's.
func withUpstreamsActions(annotations map[string]string) map[string]string {
	var managed []string
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if strings.HasPrefix(key, albPrefix) {
			managed = append(managed, key)
		}
		if strings.HasPrefix(key, albPrefix+"actions.") {
			var action struct {
				Type          string
				ForwardConfig struct{ TargetGroups []json.RawMessage }
			}
			must(0, json.Unmarshal([]byte(annotations[key]), &action))
			slices.Reverse(action.ForwardConfig.TargetGroups)
			annotations[key] = string(object.Marshal(action))
		}
	}
	if managed != nil {
		annotations[upstreamALBMark] = string(object.Marshal(map[string][]string{"web": managed}))
	}
	return annotations
}

// takeover is a run that starts from a frozen cluster, before its first plan.
type takeover struct {
	*Run
	t *testing.T
	// plans are the Rollout's, in order.
	plans []rollout.Plan
}

func (c frozenCluster) takeOver(t *testing.T) *takeover {
	t.Helper()
	s := must(scenario.Default(c.documents))
	s.Settle, s.ALBSettle = new(scenario.Duration(12*time.Second)), new(scenario.Duration(time.Minute))
	run := &takeover{t: t}
	run.Run = must(Start(s, func(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error) {
		plan, err := Library(ctx, reader, ro, now, options)
		run.plans = append(run.plans, plan)
		return plan, err
	}))
	run.cluster = c.thaw()
	run.do(scenario.Step{Handover: true})
	return run
}

// thaw returns the cluster with the pods that its ReplicaSets count, which most files leave out.
func (c frozenCluster) thaw() kube.Cluster {
	cluster := kube.Cluster{Images: map[string]kube.Startup{}}
	for _, document := range c.documents {
		useUpVersions(&cluster, document.Object)
	}
	for _, document := range c.documents {
		u := document.Object
		o := must(object.Decode(object.Key{Kind: u.GetKind(), Namespace: u.GetNamespace(), Name: u.GetName()}, object.Marshal(u.Object), nil))
		o.Meta.ManagedFields = []metav1.ManagedFieldsEntry{{}} // the files do not say who wrote what
		cluster.World = cluster.World.With(o)
		if rs := object.As[appsv1.ReplicaSet](o); rs != nil && rs.Status.ReadyReplicas < rs.Status.Replicas {
			cluster.Images[object.Image(&rs.Spec.Template.Spec)] = kube.Startup{AtMost: int(rs.Status.ReadyReplicas)}
		}
	}
	// The pods are created, turn ready, and then turn healthy in their target groups.
	for _, ago := range []time.Duration{3 * time.Minute, 2 * time.Minute, 0} {
		cluster.Now = c.at.Add(-ago)
		must(cluster.Sync())
	}
	return cluster
}

// useUpVersions keeps a cluster from handing out a stored object's resourceVersion or UID again.
func useUpVersions(cluster *kube.Cluster, stored *unstructured.Unstructured) {
	taken, _ := strconv.Atoi(stored.GetResourceVersion()) // none is taken if it has none
	scratch := object.Key{Kind: object.Namespace, Name: "scratch"}
	for version := 0; version < taken; {
		must(0, cluster.Write(patch.Write{Verb: patch.Create, Target: scratch.Ref(), Body: []byte("{}")}, kubectl))
		version = must(strconv.Atoi(cluster.World.Get(scratch).Meta.ResourceVersion))
		cluster.World = cluster.World.Without(scratch)
	}
}

// do fails the test if the run cannot go on. The judge's other findings do not
// count, as it has not seen how the cluster came about.
func (r *takeover) do(steps ...scenario.Step) {
	r.t.Helper()
	for _, step := range steps {
		if err := r.Do(step); err != nil || r.halted {
			r.t.Fatalf("%s: %v %+v", step, err, r.Violations())
		}
	}
}

func (r *takeover) rollout() *v1alpha1.Rollout {
	return object.As[v1alpha1.Rollout](r.World().All(object.Rollout)[0])
}
