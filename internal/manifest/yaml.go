package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxDuplicates is as many as the JSON decoder reports of one document.
const maxDuplicates = 100

// maxYAMLValues bounds the parser's memory, which is hundreds of bytes for a value of two.
const maxYAMLValues = 2_000_000

var errTooManyValues = fmt.Errorf("the file has more than the limit of %d lines and values; pass only the objects around the Rollout", maxYAMLValues)

// newYAMLDecoder uses kubectl's parser, so that "yes" and "010" mean here what
// they mean there. kubectl's decoder around it would hide duplicate keys, drop
// whatever follows "...", and expand anchors without a bound.
func newYAMLDecoder(text []byte) decoder {
	values := 0
	for _, start := range "\n,[{" {
		values += bytes.Count(text, []byte{byte(start)})
	}
	if values > maxYAMLValues {
		return func() (any, []string, error) { return nil, nil, errTooManyValues }
	}
	stream, budget := yaml.NewDecoder(bytes.NewReader(text)), expansion(MaxBytes)
	return func() (any, []string, error) {
		var document yamlDocument
		if err := stream.Decode(&document); errors.Is(err, io.EOF) {
			return nil, nil, err
		} else if err != nil {
			return nil, nil, syntaxError(text, err)
		}
		value, err := budget.toJSON(document.value)
		return value, appendDuplicates(nil, nil, document.written), err
	}
}

// suspects explain a file that does not parse: the parser names none of them.
var suspects = []struct {
	pattern *regexp.Regexp
	what    string
}{
	// Braces alone prove nothing: analyses have "{{args.name}}".
	{regexp.MustCompile(`(?m)^[^#\n]*?\{\{-?\s*(?:[.$]|/\*|(?:if|range|with|include|template|define|toYaml|tpl|default|required|printf)\s)`),
		`an unrendered Helm template; pass the output of "helm template" instead`},
	{regexp.MustCompile("(?m)^```"), "a Markdown fence; remove it"},
	{regexp.MustCompile(`(?m)^ *\t`), "a tab; indent with spaces"},
	{regexp.MustCompile("\u00a0"), "a no-break space; use an ordinary one"},
}

func syntaxError(text []byte, err error) error {
	// Of a map that is used as a key, as in "{{ a }}", the parser prints the Go value.
	message, _, _ := strings.Cut("not valid YAML: "+strings.TrimPrefix(err.Error(), "yaml: "), ": map[")
	for _, suspect := range suspects {
		if at := suspect.pattern.FindIndex(text); at != nil {
			return fmt.Errorf("%s (line %d has %s)", message, 1+bytes.Count(text[:at[0]], []byte("\n")), suspect.what)
		}
	}
	return errors.New(message)
}

// yamlDocument is a document decoded twice. The parser's strict mode would
// find duplicate keys too, but it also refuses to override a merged key.
type yamlDocument struct {
	value any
	// written has every key as it was written, and none that "<<" merged.
	written yaml.MapSlice
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (d *yamlDocument) UnmarshalYAML(unmarshal func(any) error) error {
	err := unmarshal(&d.value)
	if _, ok := d.value.(map[any]any); ok && err == nil {
		return unmarshal(&d.written)
	}
	return err
}

func appendDuplicates(found []string, path *field.Path, value any) []string {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			found = appendDuplicates(found, path.Index(i), item)
		}
	case yaml.MapSlice:
		seen := make(map[string]bool, len(value))
		for _, item := range value {
			key := fmt.Sprint(item.Key)
			if seen[key] && len(found) < maxDuplicates {
				found = append(found, path.Child(key).String())
			}
			seen[key] = true
			found = appendDuplicates(found, path.Child(key), item.Value)
		}
	}
	return found
}

// expansion is how many more bytes a file's values may take. The parser bounds
// how often aliases are used, but not the size of what they stand for.
type expansion int

// toJSON converts a YAML value to the types of an unstructured object.
func (left *expansion) toJSON(value any) (_ any, err error) {
	text, _ := value.(string)
	if *left -= expansion(1 + len(text)); *left < 0 {
		return nil, fmt.Errorf("with its anchors expanded, the file is %w", errTooLarge)
	}
	switch value := value.(type) {
	case int:
		return int64(value), nil
	case uint64:
		return float64(value), nil
	case time.Time:
		return value.Format(time.RFC3339Nano), nil
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, errors.New("found .inf or .nan, which JSON cannot hold; put it in quotes")
		}
		if whole := int64(value); float64(whole) == value {
			return whole, nil
		}
	case []any:
		items := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = left.toJSON(value[i])
		}
		return items, err
	case map[any]any:
		fields := make(map[string]any, len(value))
		for key, member := range value {
			name := fmt.Sprint(key)
			*left -= expansion(len(name))
			if fields[name], err = left.toJSON(member); err != nil {
				break
			}
		}
		return fields, err
	}
	return value, nil
}
