// Package fielderror finds the value that kept a JSON document from decoding, and
// words the error in the terms of the document, not of Go.
package fielderror

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/trafficshift/trafficshift/internal/kube/bounded"
)

// ErrTooDeep is the error for a document past [bounded.MaxDepth].
var ErrTooDeep = errors.New("is nested more than " + strconv.Itoa(bounded.MaxDepth) + " levels deep")

// Explain returns the field of data that err is about, such as "ports[1].port",
// and what is wrong with it. The field is empty if it is all of data, or unknown.
func Explain(data []byte, err error) (field, detail string) {
	var root node
	_ = json.Unmarshal(data, &root.value) // without a tree, nothing is located

	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// The error has neither indexes nor map keys, but does have embedded Go types.
		names := slices.DeleteFunc(strings.Split(mismatch.Field, "."), func(name string) bool {
			return name == "" || name[0] < 'a' || name == "plain"
		})
		if n := root.find(func(n node) bool { return n.under(names) && n.is(mismatch.Value) }); n != nil {
			return n.explain(expected(mismatch))
		}
		return strings.Join(names, "."), fmt.Sprintf("found %s where %s belongs", mismatch.Value, expected(mismatch))
	}
	if bad, ok := errors.AsType[*time.ParseError](err); ok {
		if n := root.find(func(n node) bool { return n.value == bad.Value }); n != nil {
			return n.explain("a time such as 2026-01-02T15:04:05Z")
		}
	}
	if errors.Is(err, resource.ErrFormatWrong) || errors.Is(err, resource.ErrSuffix) || errors.Is(err, resource.ErrNumeric) {
		if n := root.find(node.isBadQuantity); n != nil {
			return n.explain("a quantity such as 500m or 64Mi")
		}
	}
	if errors.Is(err, ErrTooDeep) {
		if n := root.find(func(n node) bool { return n.depth == bounded.MaxDepth }); n != nil {
			return fmt.Sprintf("%.60s…", strings.TrimPrefix(n.path, ".")), err.Error()
		}
	}
	return "", strings.TrimPrefix(err.Error(), "json: ")
}

// Error is [Explain] as an error.
func Error(data []byte, err error) error {
	field, detail := Explain(data, err)
	if field == "" {
		return errors.New(detail)
	}
	return errors.New(field + ": " + detail)
}

func expected(mismatch *json.UnmarshalTypeError) string {
	switch kind := mismatch.Type.Kind(); {
	case kind == reflect.String:
		return "text in quotes"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Map, kind == reflect.Struct:
		return "a map"
	case mismatch.Value == "string":
		return "a whole number without quotes"
	case kind == reflect.Int32:
		return "a whole number up to 2147483647"
	}
	return "a whole number"
}

// node is a value and its place in the document.
type node struct {
	value any
	// names are the keys that lead to it.
	names []string
	depth int
	// path has the indexes too. Only a node that was found has one.
	path string
}

// find returns the first node that matches, parents before their children.
func (n node) find(matches func(node) bool) *node {
	if matches(n) {
		return &n
	}
	if n.depth == bounded.MaxDepth {
		return nil
	}
	switch value := n.value.(type) {
	case []any:
		for i, item := range value {
			if found := (node{value: item, names: n.names, depth: n.depth + 1}).find(matches); found != nil {
				found.path = "[" + strconv.Itoa(i) + "]" + found.path
				return found
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if found := (node{value: value[key], names: append(n.names, key), depth: n.depth + 1}).find(matches); found != nil {
				found.path = "." + key + found.path
				return found
			}
		}
	}
	return nil
}

func (n node) under(names []string) bool {
	return len(n.names) >= len(names) && slices.EqualFunc(n.names[:len(names)], names, strings.EqualFold)
}

// is reports whether the value is what a [json.UnmarshalTypeError] says it found.
func (n node) is(found string) bool {
	switch value := n.value.(type) {
	case string:
		return found == "string"
	case bool:
		return found == "bool"
	case []any:
		return found == "array"
	case map[string]any:
		return found == "object"
	case float64:
		number, err := strconv.ParseFloat(strings.TrimPrefix(found, "number "), 64)
		return found == "number" || err == nil && number == value
	}
	return false
}

func (n node) isBadQuantity() bool {
	text, isText := n.value.(string)
	holdsQuantities := func(name string) bool {
		return slices.Contains([]string{"limits", "requests", "overhead", "sizeLimit", "divisor"}, name)
	}
	if !isText || !slices.ContainsFunc(n.names, holdsQuantities) {
		return false
	}
	_, err := resource.ParseQuantity(text)
	return err != nil
}

func (n node) explain(expected string) (field, detail string) {
	var found string
	switch value := n.value.(type) {
	case string:
		found = fmt.Sprintf("%.40q", value)
	case float64:
		found = strconv.FormatFloat(value, 'g', 12, 64)
	case bool:
		found = strconv.FormatBool(value)
	case []any:
		found = "a list"
	default:
		found = "a map"
	}
	return strings.TrimPrefix(n.path, "."), "found " + found + " where " + expected + " belongs"
}
