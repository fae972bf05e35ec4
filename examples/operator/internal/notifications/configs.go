package notifications

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/argoproj/notifications-engine/pkg/api"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	configMapName = "argo-rollouts-notification-configmap"
	secretName    = "argo-rollouts-notification-secret"
	// configLife is how long a configuration is used before it is read again.
	configLife  = 5 * time.Second
	readTimeout = 10 * time.Second
)

// configs is an api.Factory that reads a configuration when it is needed. The
// engine's own would need the permission to list Secrets.
type configs struct {
	core      coreclient.CoreV1Interface
	options   Options
	variables func(*corev1.ConfigMap, *corev1.Secret) api.GetVars
	log       logr.Logger
	// hasConditions is closed once some trigger is seen to have one.
	hasConditions  chan struct{}
	noteConditions func()
	// byNamespace has a *config for each namespace that was asked for.
	byNamespace sync.Map
}

type config struct {
	mu     sync.Mutex
	readAt time.Time
	// engine is nil if there is no ConfigMap. After an error it is the last that was good.
	engine api.API
	err    error
}

func newConfigs(core coreclient.CoreV1Interface, options Options, variables func(*corev1.ConfigMap, *corev1.Secret) api.GetVars, log logr.Logger) *configs {
	seen := make(chan struct{})
	return &configs{core: core, options: options, variables: variables, log: log, hasConditions: seen, noteConditions: sync.OnceFunc(func() { close(seen) })}
}

// GetAPI implements api.Factory.
func (c *configs) GetAPI() (api.API, error) {
	engine, err := c.engineOf(c.options.Namespace)
	if engine == nil {
		return nil, errors.Join(err, fmt.Errorf("there is no usable ConfigMap %s/%s", c.options.Namespace, configMapName))
	}
	return engine, nil
}

// GetAPIsFromNamespace returns the configurations that apply to a namespace's
// Rollouts, even with an error.
func (c *configs) GetAPIsFromNamespace(namespace string) (engines map[string]api.API, err error) {
	engines = map[string]api.API{}
	for _, from := range []string{c.options.Namespace, namespace} {
		engine, failure := c.engineOf(from)
		if err = errors.Join(err, failure); engine != nil {
			engines[from] = engine
		}
		if !c.options.SelfService {
			break
		}
	}
	return engines, err
}

func (c *configs) engineOf(namespace string) (api.API, error) {
	stored, _ := c.byNamespace.LoadOrStore(namespace, &config{})
	own := stored.(*config)
	own.mu.Lock()
	defer own.mu.Unlock()
	if time.Since(own.readAt) > configLife {
		var engine api.API
		if engine, own.err = c.read(namespace); own.err == nil {
			own.engine = engine
		} else {
			c.log.Error(own.err, "cannot read the settings of notifications", "namespace", namespace)
		}
		own.readAt = time.Now()
	}
	return own.engine, own.err
}

func (c *configs) read(namespace string) (_ api.API, err error) {
	// One tenant's settings must not end the process.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the engine panicked: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	configMap, err := c.core.ConfigMaps(namespace).Get(ctx, configMapName, metav1.GetOptions{})
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	secret, err := c.core.Secrets(namespace).Get(ctx, secretName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		secret, err = &corev1.Secret{}, nil
	}
	if err != nil {
		return nil, err
	}
	parsed, err := api.ParseConfig(configMap, secret)
	if err != nil {
		return nil, err
	}
	parsed.IsSelfServiceConfig = namespace != c.options.Namespace
	for _, entries := range parsed.Triggers {
		if hasCondition(entries) {
			c.noteConditions()
		}
	}
	return api.NewAPI(*parsed, c.variables(configMap, secret))
}
