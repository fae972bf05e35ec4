package analysis

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/traffic"
)

// maxInserted bounds the bytes that arguments add to one metric.
const maxInserted = 256 << 10

var reference = regexp.MustCompile(`\{\{\s*args\.([^\s{}]+)\s*\}\}`)

// SecretKey names a value in a Secret of the run's namespace.
type SecretKey struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

// arguments are a run's, by name.
type arguments struct {
	values  map[string]string
	secrets map[string]SecretKey
}

func argumentsOf(list []v1alpha1.Argument) arguments {
	args := arguments{values: map[string]string{}, secrets: map[string]SecretKey{}}
	for _, arg := range list {
		var from struct{ SecretKeyRef *SecretKey }
		if arg.ValueFrom != nil && json.Unmarshal(arg.ValueFrom.Raw, &from) == nil && from.SecretKeyRef != nil {
			args.secrets[arg.Name] = *from.SecretKeyRef
		} else if arg.Value != nil {
			args.values[arg.Name] = *arg.Value
		}
	}
	return args
}

// usedBy returns the Secrets that a metric refers to, and the first argument
// that has no value.
func (a arguments) usedBy(metric []byte) (secrets []SecretKey, unknown *traffic.Problem) {
	for _, match := range reference.FindAllSubmatch(metric, -1) {
		name := string(match[1])
		_, isValue := a.values[name]
		switch key, isSecret := a.secrets[name]; {
		case isSecret && !slices.Contains(secrets, key):
			secrets = append(secrets, key)
		case !isSecret && !isValue && unknown == nil:
			unknown = &traffic.Problem{Detail: fmt.Sprintf("the argument %q has no value", name), Fix: "give it a value or a secretKeyRef in spec.args"}
		}
	}
	return secrets, unknown
}

// substitute replaces the references in a metric's JSON that have a value, and
// leaves the others. A value stays inside its string, and is not searched again.
func substitute(metric []byte, values map[string]string) ([]byte, error) {
	inserted := 0
	replaced := reference.ReplaceAllFunc(metric, func(use []byte) []byte {
		value, known := values[string(reference.FindSubmatch(use)[1])]
		if inserted += len(value); !known || inserted > maxInserted {
			return use
		}
		quoted := edit.JSON(value)
		return quoted[1 : len(quoted)-1]
	})
	if inserted > maxInserted {
		return nil, fmt.Errorf("its arguments add more than %d bytes", maxInserted)
	}
	return replaced, nil
}
