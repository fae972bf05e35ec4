package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	strictjson "sigs.k8s.io/json"
)

// isJSON reports whether text is JSON, which YAML only nearly includes: it has
// neither surrogate pairs nor values in a row, as jq prints them.
func isJSON(text []byte) bool {
	text = bytes.TrimSpace(text)
	opens := bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("["))
	return opens && !bytes.Contains(text, []byte("\n---")) &&
		json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)) == nil
}

func jsonValues(text []byte) iter.Seq2[any, error] {
	return func(yield func(any, error) bool) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		for {
			value, err := nextJSON(decoder)
			if errors.Is(err, io.EOF) || !yield(value, err) || err != nil {
				return
			}
		}
	}
}

func nextJSON(decoder *json.Decoder) (any, error) {
	var raw json.RawMessage
	if err := decoder.Decode(&raw); err != nil {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	var value any
	duplicates, err := strictjson.UnmarshalStrict(raw, &value, strictjson.DisallowDuplicateFields)
	if len(duplicates) > 0 {
		return nil, fmt.Errorf("%w; keep one of the two", duplicates[0])
	}
	return value, err
}
