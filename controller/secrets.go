package controller

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"github.com/trafficshift/trafficshift/analysis"
)

// readSecrets asks the server each time. A cache would hold every Secret, and
// need the permission to list them.
func (s *apiServer) readSecrets(ctx context.Context, namespace string, keys []analysis.SecretKey) (map[analysis.SecretKey]string, error) {
	values := map[analysis.SecretKey]string{}
	for _, key := range keys {
		data, err := s.readSecret(ctx, namespace, key.Name)
		if err != nil {
			return nil, err
		}
		value, found := data[key.Key]
		if !found {
			return nil, fmt.Errorf("there is no key %q in Secret %s/%s; add it, or correct secretKeyRef", key.Key, namespace, key.Name)
		}
		values[key] = string(value)
	}
	return values, nil
}

func (s *apiServer) readSecret(ctx context.Context, namespace, name string) (map[string][]byte, error) {
	var secret corev1.Secret
	// The client refuses a name with a slash, so none leaves the namespace.
	if err := doJSON(ctx, s.metadata.Get().AbsPath("/api/v1").Namespace(namespace).Resource("secrets").Name(name), &secret); err != nil {
		return nil, fmt.Errorf("read Secret %s/%s: %w", namespace, name, err)
	}
	return secret.Data, nil
}

// doJSON sends a request, and decodes the whole answer.
func doJSON[T any](ctx context.Context, request *rest.Request, into *T) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	answer := request.SetHeader("Accept", runtime.ContentTypeJSON).Do(ctx)
	if err := answer.Error(); err != nil {
		return err
	}
	body, _ := answer.Raw() // Its error is the one above.
	return json.Unmarshal(body, into)
}
