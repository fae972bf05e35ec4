// Package manifest reads Kubernetes objects from files as people have them:
// YAML or JSON, several documents or a List, saved on any system.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// MaxBytes is the most that one file may hold, before and after its anchors
// are expanded.
const MaxBytes = 32 << 20

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB; pass only the objects around the Rollout", MaxBytes>>20)

// Document is one object and the place where it was found.
type Document struct {
	File string
	// Index counts a file's documents from 1, empty ones included. The items
	// of a List share its index.
	Index  int
	Object *unstructured.Unstructured
}

// String returns the place, as messages begin: "app.yaml: document 2".
func (d Document) String() string {
	return fmt.Sprintf("%s: document %d", d.File, d.Index)
}

// Read returns the objects in r, of whatever kind. Errors begin with name.
func Read(name string, r io.Reader) ([]Document, error) {
	text, err := readText(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var documents []Document
	place := Document{File: name}
	for value, err := range values(text) {
		place.Index++
		var objects []*unstructured.Unstructured
		if err == nil {
			objects, err = objectsIn(nil, value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		for _, place.Object = range objects {
			documents = append(documents, place)
		}
	}
	return documents, nil
}

func readText(r io.Reader) ([]byte, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, MaxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > MaxBytes:
		return nil, errTooLarge
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("not UTF-8 text; save it as UTF-8")
	}
	// Files that were joined with cat keep their byte-order marks.
	return bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n")), nil
}

// values yields each document as JSON values, up to the first error.
func values(text []byte) iter.Seq2[any, error] {
	if isJSON(text) {
		return jsonValues(text)
	}
	return yamlValues(text)
}

// objectsIn unpacks a document: nothing, an object, a List or an array. Errors
// name fields below path.
func objectsIn(path *fieldPath, value any) ([]*unstructured.Unstructured, error) {
	switch value := value.(type) {
	case nil:
		return nil, nil
	case []any:
		var all []*unstructured.Unstructured
		for i, item := range value {
			objects, err := objectsIn(path.item(i), item)
			if err != nil {
				return nil, err
			}
			all = append(all, objects...)
		}
		return all, nil
	case map[string]any:
		object := &unstructured.Unstructured{Object: value}
		if object.GetKind() == "" {
			return nil, path.member("kind").error("missing; every document must be a Kubernetes object")
		}
		if items, ok := value["items"]; ok && strings.HasSuffix(object.GetKind(), "List") {
			nameItems(object, items)
			return objectsIn(path.member("items"), items)
		}
		return []*unstructured.Unstructured{object}, checkRendered(path, object)
	}
	return nil, path.error(fmt.Sprintf("found %.40q where a Kubernetes object belongs", fmt.Sprint(value)))
}

// nameItems gives the items of a list such as ServiceList their kind, which
// the API server leaves out.
func nameItems(list *unstructured.Unstructured, items any) {
	all, _ := items.([]any)
	for _, item := range all {
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil {
			fields["kind"] = strings.TrimSuffix(list.GetKind(), "List")
			fields["apiVersion"] = list.GetAPIVersion()
		}
	}
}
