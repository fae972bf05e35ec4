// Package jsonpath evaluates kubectl's JSONPath on decoded JSON, with client-go.
// Unlike kubectl it gives a map's members in order of name, and it has no
// templates: no range, and no text between braces.
package jsonpath

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/util/jsonpath"
)

const maxLength = 1024

// Path is a parsed path. Goroutines may share one, since client-go changes a
// query only while it evaluates a range.
type Path struct {
	text  string
	query *jsonpath.JSONPath
}

// Parse accepts a path with or without its braces and leading dot.
func Parse(text string) (Path, error) {
	if text == "" || len(text) > maxLength {
		return Path{}, fmt.Errorf("a JSONPath has 1 to %d bytes, and this has %d", maxLength, len(text))
	}
	braced := respell(text)
	query := jsonpath.New(text).AllowMissingKeys(true)
	if err := cmp.Or(query.Parse(braced), check(braced)); err != nil {
		return Path{}, fmt.Errorf("%q is not a JSONPath: %w", text, err)
	}
	return Path{text, query}, nil
}

// spellings matches what respell changes, and then what it must step over.
var spellings = regexp.MustCompile(`\.?\["[^"']*"\]|\.[\[}]|\.\.|\\.|"[^"]*"|'[^']*'`)

// respell adds the braces, and rewrites what client-go would refuse or misread:
// ["a"], and a dot with no name after it.
func respell(text string) string {
	if !strings.HasPrefix(text, "{") {
		text = "{." + strings.TrimLeft(text, "$.") + "}"
	}
	return spellings.ReplaceAllStringFunc(text, func(match string) string {
		if rest := strings.TrimPrefix(match, "."); rest[0] == '[' || rest[0] == '}' {
			return strings.ReplaceAll(rest, `"`, "'")
		}
		return match
	})
}

func (p Path) String() string { return p.text }

// MarshalText returns the path as it was written.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.text), nil }

// UnmarshalText parses a path.
func (p *Path) UnmarshalText(text []byte) (err error) {
	*p, err = Parse(string(text))
	return err
}

// Find returns the values at the path, other than nulls. A path with a step that
// cannot apply, such as an index past the end, finds nothing.
func (p Path) Find(tree map[string]any) []any {
	if tree == nil || p.query == nil {
		return nil
	}
	results, err := p.query.FindResults(ordered(tree))
	if err != nil {
		return nil
	}
	var found []any
	for _, result := range slices.Concat(results...) {
		// client-go takes the bytes of a string for its members.
		if value := plain(result.Interface()); value != nil && result.Kind() != reflect.Uint8 {
			found = append(found, value)
		}
	}
	return found
}

// Text returns values as kubectl prints them: strings as they are and the rest
// as JSON, with spaces between.
func Text(values ...any) string {
	words := make([]string, len(values))
	for i, value := range values {
		var isString bool
		if words[i], isString = value.(string); !isString {
			data, _ := json.Marshal(value) // it came from JSON
			words[i] = string(data)
		}
	}
	return strings.Join(words, " ")
}
