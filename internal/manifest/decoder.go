package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"

	strictjson "sigs.k8s.io/json"
)

// decoder returns a file's next document, in the types of an unstructured
// object, and the paths of the keys that it has twice. It ends with io.EOF.
type decoder func() (value any, duplicates []string, err error)

// newDecoder reads JSON as JSON, which YAML only nearly includes: it has neither
// surrogate pairs nor values in a row, as jq prints them.
func newDecoder(text []byte) decoder {
	var first json.RawMessage
	if json.NewDecoder(bytes.NewReader(text)).Decode(&first) != nil || first[0] != '{' && first[0] != '[' || bytes.Contains(text, []byte("\n---")) {
		return newYAMLDecoder(text)
	}
	stream := json.NewDecoder(bytes.NewReader(text))
	return func() (value any, duplicates []string, err error) {
		var raw json.RawMessage
		if err := stream.Decode(&raw); err != nil {
			return nil, nil, fmt.Errorf("not valid JSON: %w", err)
		}
		found, err := strictjson.UnmarshalStrict(raw, &value, strictjson.DisallowDuplicateFields)
		for _, duplicate := range found {
			duplicates = append(duplicates, duplicate.(strictjson.FieldError).FieldPath()) //nolint:errorlint // As documented.
		}
		return value, duplicates, err
	}
}
