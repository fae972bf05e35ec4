package manifest

import (
	"errors"
	"fmt"
	"strings"
)

// fieldPath is a place in a document, whose root is nil. It is spelt out only
// for an error, so that walking a deep document takes linear time.
type fieldPath struct {
	parent *fieldPath
	key    string
	// index is -1 for a member of an object.
	index int
}

func (p *fieldPath) member(key string) *fieldPath { return &fieldPath{p, key, -1} }

func (p *fieldPath) item(index int) *fieldPath { return &fieldPath{p, "", index} }

func (p *fieldPath) error(detail string) error {
	if p == nil {
		return errors.New(detail)
	}
	var path strings.Builder
	p.spell(&path)
	return errors.New(strings.TrimPrefix(path.String(), ".") + ": " + detail)
}

func (p *fieldPath) spell(path *strings.Builder) {
	if p.parent != nil {
		p.parent.spell(path)
	}
	if p.index < 0 {
		path.WriteString("." + p.key)
	} else {
		fmt.Fprintf(path, "[%d]", p.index)
	}
}
