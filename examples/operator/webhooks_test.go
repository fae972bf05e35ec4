package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
)

// mutate has a webhook apply a JSON patch to the tenant's objects of a resource, until stop
// is called. In the patch, %d is a number that is new each time. writes counts the operator's.
func (o *sharedOperator) mutate(u user, resource, body string) (writes *atomic.Int64, stop func()) {
	u.t.Helper()
	var calls atomic.Int64
	var stopped atomic.Bool
	writes = &atomic.Int64{}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		_ = json.NewDecoder(r.Body).Decode(&review)
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		if n := calls.Add(1); !stopped.Load() && review.Request.Resource.Resource == resource {
			review.Response.Patch, review.Response.PatchType = []byte(strings.ReplaceAll(body, "%d", fmt.Sprint(n))), new(admissionv1.PatchTypeJSONPatch)
		}
		_ = json.NewEncoder(w).Encode(review)
	}))
	u.t.Cleanup(server.Close)
	o.faults.Store(u.namespace, fault(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method != http.MethodGet {
			writes.Add(1)
		}
		server.ServeHTTP(w, r)
	}))
	authority, err := cert.EncodeCertificates(server.Certificate())
	check(u.t, err)
	check(u.t, o.admin.Create(u.t.Context(), &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: u.namespace},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name: "mutate.example.com", ClientConfig: registrationv1.WebhookClientConfig{URL: &server.URL, CABundle: authority},
			SideEffects: new(registrationv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"}, FailurePolicy: new(registrationv1.Ignore),
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: u.namespace}},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
				Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{resource, "configmaps"}},
			}},
		}},
	}))
	eventually(u.t, func() error {
		check(u.t, u.client.Create(u.t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "probe-"}}))
		if calls.Load() == 0 {
			return errors.New("the webhook is not called yet")
		}
		return nil
	})
	return writes, func() { stopped.Store(true) }
}

// awaitBackoff waits until five seconds pass without a write.
func (u user) awaitBackoff(writes *atomic.Int64) {
	u.t.Helper()
	eventually(u.t, func() error {
		before := writes.Load()
		time.Sleep(5 * time.Second)
		if n := writes.Load() - before; n > 0 {
			return fmt.Errorf("%d more writes", n)
		}
		return nil
	})
}

func testReplacedLabels(o *sharedOperator, u user) {
	writes, _ := o.mutate(u, "replicasets", `[{"op": "add", "path": "/metadata/labels", "value": {"team": "shop"}}]`)
	u.pauseCanary("testdata/routes.yaml", "testdata/subsets.yaml")
	u.await("rollout/web", message, `.*patch ReplicaSet \S+ did not stick: .*its labels back.*webhook.*`)
	u.awaitBackoff(writes)
	u.await("rs", allNames, `\S+ \S+`)
	u.abort()
	u.await("vs/web", weights, "100 0")
}

// testReplacedAnnotations has a webhook that changes the object with every write.
func testReplacedAnnotations(o *sharedOperator, u user) {
	writes, _ := o.mutate(u, "replicasets", `[{"op": "add", "path": "/metadata/annotations", "value": {"seen": "%d"}}]`)
	u.apply("testdata/routes.yaml", "testdata/subsets.yaml")
	u.await("rollout/web", verdict, `Healthy .*patch ReplicaSet \S+ did not stick: .*`)
	u.updateImage("rollout/web")
	u.await("vs/web", weights, "75 25")
	u.abort()
	u.await("vs/web", weights, "100 0")
	u.awaitBackoff(writes)
}

func testPinnedReplicas(o *sharedOperator, u user) {
	writes, stop := o.mutate(u, "replicasets", `[{"op": "add", "path": "/spec/replicas", "value": 0}]`)
	u.apply("testdata/routes.yaml", "testdata/subsets.yaml")
	u.awaitBackoff(writes)
	if got := u.await("rollout/web", message, `.*patch ReplicaSet \S+ did not stick: .*from 0 to 2 pods.*`); strings.Contains(got, "proxies") {
		u.t.Errorf("the message is %q", got)
	}
	stop()
	u.awaitPhase(1, "Healthy")
	u.await("rollout/web", message, "")
}

func testDisownedRuns(o *sharedOperator, u user) {
	writes, _ := o.mutate(u, "analysisruns", `[{"op": "add", "path": "/metadata/ownerReferences", "value": []}]`)
	u.gateUpdate(`{name: m, initialDelay: 1h, provider: {prometheus: {query: up}}}`)
	u.await("rollout/web", message, `.*create AnalysisRun \S+ did not stick: .*without its owner.*`)
	u.awaitBackoff(writes)
	u.await("run", allNames, `(\S+ ){0,6}\S+`)
}
