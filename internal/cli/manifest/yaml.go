package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v2"
)

// yamlValues reads YAML with the parser that kubectl uses, so that "yes" and
// "010" mean here what they mean there.
func yamlValues(text []byte) iter.Seq2[any, error] {
	return func(yield func(any, error) bool) {
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		budget := expansion(MaxBytes)
		for {
			var document yamlDocument
			err := decoder.Decode(&document)
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(nil, syntaxError(text, err))
				return
			}
			value, err := budget.toJSON(nil, document.value)
			if err == nil {
				err = checkKeys(nil, document.written)
			}
			if !yield(value, err) || err != nil {
				return
			}
		}
	}
}

func syntaxError(text []byte, err error) error {
	if unrendered := findAction(text); unrendered != nil {
		return unrendered
	}
	message := "not valid YAML: " + strings.TrimPrefix(err.Error(), "yaml: ")
	// What pasting brings along is hard to see, and the parser does not name it.
	for _, suspect := range []struct{ text, what string }{
		{"```", "a Markdown fence; remove it"},
		{"\t", "a tab; indent with spaces"},
		{"\u00a0", "a no-break space; use an ordinary one"},
	} {
		if before, _, found := bytes.Cut(text, []byte(suspect.text)); found {
			return fmt.Errorf("%s (line %d has %s)", message, 1+bytes.Count(before, []byte("\n")), suspect.what)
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
	if err := unmarshal(&d.value); err != nil {
		return err
	}
	if _, ok := d.value.(map[any]any); !ok {
		return nil
	}
	return unmarshal(&d.written)
}

func checkKeys(path *fieldPath, value any) error {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if err := checkKeys(path.item(i), item); err != nil {
				return err
			}
		}
	case yaml.MapSlice:
		seen := make(map[string]bool, len(value))
		for _, item := range value {
			key := fmt.Sprint(item.Key)
			if seen[key] && path == nil {
				return path.member(key).error(`duplicate key; keep one of the two, or put "---" between two objects`)
			}
			if seen[key] {
				return path.member(key).error("duplicate key; keep one of the two")
			}
			seen[key] = true
			if err := checkKeys(path.member(key), item.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

// expansion is how many more bytes a file's values may take. The parser bounds
// how often aliases are used, but not the size of what they stand for.
type expansion int

// toJSON converts a YAML value to the types of an unstructured object.
func (left *expansion) toJSON(path *fieldPath, value any) (any, error) {
	text, _ := value.(string)
	if *left -= expansion(1 + len(text)); *left < 0 {
		return nil, fmt.Errorf("with its anchors expanded, the file is %w", errTooLarge)
	}
	switch value := value.(type) {
	case int:
		return int64(value), nil
	case time.Time:
		return value.Format(time.RFC3339Nano), nil
	case uint64:
		return float64(value), nil
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, path.error(fmt.Sprintf("found %v, which JSON cannot hold; put it in quotes", value))
		}
		if whole := int64(value); float64(whole) == value {
			return whole, nil
		}
	case []any:
		return left.listToJSON(path, value)
	case map[any]any:
		return left.mapToJSON(path, value)
	}
	return value, nil
}

func (left *expansion) listToJSON(path *fieldPath, list []any) (_ []any, err error) {
	items := make([]any, len(list))
	for i, item := range list {
		if items[i], err = left.toJSON(path.item(i), item); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (left *expansion) mapToJSON(path *fieldPath, mapping map[any]any) (_ map[string]any, err error) {
	fields := make(map[string]any, len(mapping))
	for key, value := range mapping {
		fields[fmt.Sprint(key)] = value
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		*left -= expansion(len(key))
		if fields[key], err = left.toJSON(path.member(key), fields[key]); err != nil {
			return nil, err
		}
	}
	return fields, nil
}
