package istiod

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	monitoringPort = "15014"
	// tokenLife is the shortest that the API server allows. The token travels in plain text.
	tokenLife = 10 * time.Minute
)

// cluster is what the API server is asked.
type cluster struct {
	core      corev1client.CoreV1Interface
	namespace string
	client    *http.Client

	token   string
	renewAt time.Time
}

func newCluster(core corev1client.CoreV1Interface, namespace string) *cluster {
	// The token goes to istiod's pods alone: through no proxy, and after no redirect.
	client := &http.Client{
		Transport: &http.Transport{IdleConnTimeout: time.Minute}, Timeout: timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &cluster{core: core, namespace: namespace, client: client}
}

// istiods returns those that may have proxies, ready or not, or says why there are none.
func (c *cluster) istiods(ctx context.Context) (found []debugPort, missing string) {
	pods, err := c.core.Pods(c.namespace).List(ctx, metav1.ListOptions{LabelSelector: "app=istiod", ResourceVersion: "0"})
	if err != nil {
		return nil, failure(ctx, "the pods of namespace "+c.namespace+" cannot be listed", err)
	}
	if err := c.renewToken(ctx); err != nil {
		return nil, failure(ctx, "ServiceAccount "+c.namespace+"/"+ServiceAccount+" gives no token", err)
	}
	for _, pod := range pods.Items {
		// A pod on a lost node seems to run long after it was due to end.
		if pod.DeletionTimestamp != nil && pod.DeletionTimestamp.Time.Before(time.Now()) {
			continue
		}
		if i := slices.IndexFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.State.Running != nil }); i >= 0 && pod.Status.PodIP != "" {
			found = append(found, debugPort{
				name: pod.Name, process: fmt.Sprint(pod.UID, "/", pod.Status.ContainerStatuses[i].RestartCount),
				address: net.JoinHostPort(pod.Status.PodIP, monitoringPort), token: c.token, client: c.client,
			})
		}
	}
	if len(found) == 0 {
		return nil, "no pod with the label app=istiod runs in namespace " + c.namespace
	}
	return found, ""
}

func (c *cluster) renewToken(ctx context.Context) error {
	if time.Now().Before(c.renewAt) {
		return nil
	}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{Audiences: []string{"istio-ca"}, ExpirationSeconds: new(int64(tokenLife.Seconds()))}}
	answer, err := c.core.ServiceAccounts(c.namespace).CreateToken(ctx, ServiceAccount, request, metav1.CreateOptions{})
	if err == nil {
		c.token, c.renewAt = answer.Status.Token, time.Now().Add(tokenLife/2)
	}
	return err
}

// stillServes reports whether the pod of a proxy, "POD.NAMESPACE", is in service, and is
// not a later one of the same name.
func (c *cluster) stillServes(ctx context.Context, proxyID string, seen time.Time) (bool, error) {
	dot := strings.LastIndex(proxyID, ".")
	if dot <= 0 || dot == len(proxyID)-1 || strings.ContainsAny(proxyID, "/%") {
		return false, nil
	}
	pod, err := c.core.Pods(proxyID[dot+1:]).Get(ctx, proxyID[:dot], metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return pod.DeletionTimestamp == nil && !pod.CreationTimestamp.After(seen) && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	}), nil
}

// failure logs an error, and words it so that a status does not change with each try.
func failure(ctx context.Context, what string, err error) string {
	log.FromContext(ctx).V(1).Info(what, "cause", err)
	if reason := apierrors.ReasonForError(err); reason != metav1.StatusReasonUnknown {
		return what + " (" + string(reason) + ")"
	}
	return what
}
