// Package manifest reads Kubernetes objects from files as people have them:
// YAML or JSON, several documents or a List, saved on any system.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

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

// Reader says what to let pass. Its zero value takes nothing but sound objects.
type Reader struct {
	// Skip is told of each document that is no Kubernetes object, and may refuse it.
	Skip func(Document) error
	// Ignores is true of the objects whose duplicate keys do not matter.
	Ignores func(Document) bool
}

// Read returns the objects in input, of whatever kind. Errors begin with name.
func Read(name string, input io.Reader) ([]Document, error) { return Reader{}.read(name, input) }

func (r Reader) read(name string, input io.Reader) (documents []Document, err error) {
	// As in kubectl, a byte-order mark decides, and a stray byte becomes U+FFFD.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(input, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MaxBytes+1))
	if len(text) > MaxBytes {
		err = errTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// Files that were joined with cat keep their byte-order marks.
	next := newDecoder(bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n")))
	for place := (Document{File: name, Index: 1}); ; place.Index++ {
		value, duplicates, err := next()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		u := unpacker{Reader: r, place: place, duplicates: duplicates}
		if err == nil {
			err = u.unpack("", value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		documents = append(documents, u.found...)
	}
}

// unpacker finds the objects in one document.
type unpacker struct {
	Reader
	place      Document
	duplicates []string
	found      []Document
	skipped    bool
}

// unpack takes nothing, an object, a List or an array, whose fields' paths begin with prefix.
func (u *unpacker) unpack(prefix string, value any) error {
	if items, ok := value.([]any); ok {
		for i, item := range items {
			if err := u.unpack(fmt.Sprintf("%s[%d].", strings.TrimSuffix(prefix, "."), i), item); err != nil {
				return err
			}
		}
		return nil
	}
	fields, _ := value.(map[string]any)
	d := Document{u.place.File, u.place.Index, &unstructured.Unstructured{Object: fields}}
	_, hasItems := fields["items"]
	kind := d.Object.GetKind()
	isList := hasItems && strings.HasSuffix(kind, "List")
	ignored := kind == "" || isList || u.Ignores != nil && u.Ignores(d)
	for _, path := range u.duplicates {
		// A second kind is a second object, which may be one that matters.
		if field, ok := strings.CutPrefix(path, prefix); ok && (!ignored || field == "kind" || isList && field == "items") {
			return fmt.Errorf(`%s: duplicate key; keep one of the two, or put "---" between two objects`, path)
		}
	}
	switch {
	case value == nil:
	case isList:
		nameItems(d.Object)
		return u.unpack(prefix+"items.", fields["items"])
	case kind != "":
		u.found = append(u.found, d)
	case u.Skip == nil || fields["apiVersion"] != nil && fields["metadata"] != nil:
		return fmt.Errorf("%skind: missing; every Kubernetes object has one", prefix)
	case !u.skipped:
		u.skipped = true
		return u.Skip(d)
	}
	return nil
}

// nameItems gives the items of a list such as ServiceList their kind, which
// the API server leaves out.
func nameItems(list *unstructured.Unstructured) {
	items, _ := list.Object["items"].([]any)
	for _, item := range items {
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil {
			fields["kind"] = strings.TrimSuffix(list.GetKind(), "List")
			fields["apiVersion"] = list.GetAPIVersion()
		}
	}
}
