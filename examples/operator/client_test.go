package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/patch"
)

func TestRefusalsAreTheServersErrors(t *testing.T) {
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(schema.GroupVersionKind{Version: "v1", Kind: "Pod"}, meta.RESTScopeNamespace)
	for _, test := range []struct {
		code int
		body string
		is   func(error) bool
	}{
		{http.StatusConflict, `{"apiVersion": "v1", "kind": "Status", "reason": "AlreadyExists", "code": 409}`, apierrors.IsAlreadyExists},
		{http.StatusNotFound, "404 page not found", apierrors.IsNotFound},
		{http.StatusServiceUnavailable, "<html>a proxy</html>", apierrors.IsServiceUnavailable},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			const want = "POST /api/v1/namespaces/prod/pods/web/eviction?fieldManager=a+b"
			if got := fmt.Sprint(r.Method, " ", r.URL); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			w.WriteHeader(test.code)
			_, _ = io.WriteString(w, test.body)
		}))
		client := &apiClient{http: server.Client(), server: server.URL, mapper: mapper, fieldManager: "a b"}
		pod := patch.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "prod", Name: "web"}
		if err := client.Write(t.Context(), patch.Write{Verb: patch.Create, Target: pod, Subresource: "eviction"}); !test.is(err) {
			t.Errorf("%d %s: got %v", test.code, test.body, err)
		}
		server.Close()
	}
}
