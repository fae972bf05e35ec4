package analysis

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
	"github.com/trafficshift/trafficshift/traffic"
)

// maxInserted bounds the bytes that arguments add to one metric.
const maxInserted = 256 << 10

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
	for _, name := range placeholder.Names(metric) {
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
// leaves the others. Each value is escaped for the place where it stands.
func substitute(metric []byte, values map[string]string) ([]byte, error) {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(metric))
	if decoder.UseNumber(); !bytes.Contains(metric, []byte("{{")) || decoder.Decode(&tree) != nil {
		return metric, nil // The caller's own decoding reports a mistake.
	}
	s := substitution{values: values}
	tree = s.walk("", tree)
	return edit.JSON(tree), s.err
}

type substitution struct {
	values   map[string]string
	inserted int
	// err is the first one. It does not show the value, which may be a Secret.
	err error
}

func (s *substitution) walk(field string, node any) any {
	switch node := node.(type) {
	case string:
		return s.replace(field, node)
	case []any:
		for i := range node {
			node[i] = s.walk(field, node[i])
		}
	case map[string]any:
		replaced := make(map[string]any, len(node))
		for _, key := range slices.Sorted(maps.Keys(node)) {
			replaced[s.replace("", key)] = s.walk(strings.TrimPrefix(field+"."+key, "."), node[key])
		}
		return replaced
	}
	return node
}

func (s *substitution) replace(field, text string) string {
	return placeholder.Replace(text, func(name, before, after string) (string, bool) {
		value, known := s.values[name]
		// Escaping reads all that comes before, so that counts too.
		if s.inserted += len(value) + len(before)/64; s.inserted > maxInserted {
			s.err = cmp.Or(s.err, fmt.Errorf("its arguments add more than %d bytes", maxInserted))
		}
		if !known || s.err != nil {
			return "", false
		}
		escaped, err := escape(field, before, value, after)
		if err != nil {
			s.err = fmt.Errorf("%s: the argument %q %w", field, name, err)
		}
		return escaped, err == nil
	})
}
