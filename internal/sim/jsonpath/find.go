package jsonpath

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// maxValues stops a path that multiplies its results, such as "..a..a..a".
const maxValues = 100000

// A step maps the values found so far to the next ones. As in kubectl, a step
// that cannot apply, such as an index past the end, fails the whole path.
type step func(values []any) (next []any, ok bool)

type chain []step

// Find returns the values at the path. A map's members come in order of name.
func (p Path) Find(tree map[string]any) []any {
	if tree == nil {
		return nil
	}
	var all []any
	for _, part := range p.parts {
		values, ok := part.apply([]any{tree})
		if !ok {
			return nil
		}
		all = append(all, values...)
	}
	return all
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

func (c chain) apply(values []any) ([]any, bool) {
	for _, next := range c {
		var ok bool
		if values, ok = next(values); !ok || len(values) > maxValues {
			return nil, false
		}
	}
	return values, true
}

func literal(value any) step {
	return func([]any) ([]any, bool) { return []any{value}, true }
}

func field(name string) step {
	return func(values []any) (found []any, ok bool) {
		for _, value := range values {
			if m, _ := value.(map[string]any); m[name] != nil {
				found = append(found, m[name])
			}
		}
		return found, true
	}
}

func members(values []any) (found []any, ok bool) {
	for _, value := range values {
		switch value := value.(type) {
		case []any:
			found = append(found, value...)
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				found = append(found, value[name])
			}
		}
		if len(found) > maxValues {
			return nil, false
		}
	}
	return found, true
}

func descendants(values []any) (found []any, ok bool) {
	for _, value := range values {
		children, ok := members([]any{value})
		if ok && len(children) > 0 {
			children, ok = descendants(children)
			found = append(append(found, value), children...)
		}
		if !ok || len(found) > maxValues {
			return nil, false
		}
	}
	return found, true
}

func union(choices []step) step {
	return func(values []any) (found []any, ok bool) {
		for _, choice := range choices {
			some, ok := choice(values)
			if found = append(found, some...); !ok || len(found) > maxValues {
				return nil, false
			}
		}
		return found, true
	}
}

// span is [from:to:stride] or, if single, [from].
type span struct {
	from, to, stride *int
	single           bool
}

func (s span) apply(values []any) (found []any, ok bool) {
	for _, value := range values {
		list, isList := value.([]any)
		position := func(index *int, fallback int) int {
			switch {
			case index == nil:
				return fallback
			case *index < 0:
				return *index + len(list)
			}
			return *index
		}
		from, to, stride := position(s.from, 0), position(s.to, len(list)), position(s.stride, 1)
		if s.single {
			to = from + 1
		}
		if !isList || from < 0 || from > to || to > len(list) || stride < 1 || len(found) > maxValues {
			return nil, false
		}
		for i := from; i < to; i += stride {
			found = append(found, list[i])
		}
	}
	return found, true
}

// filter is [?(left operator right)] or, with no operator, [?(left)].
type filter struct {
	left     chain
	operator string
	right    chain
}

func (f filter) apply(values []any) (found []any, ok bool) {
	for _, value := range values {
		list, isList := value.([]any)
		if !isList || len(found) > maxValues {
			return nil, false
		}
		for _, item := range list {
			if f.accepts(item) {
				found = append(found, item)
			}
		}
	}
	return found, true
}

func (f filter) accepts(item any) bool {
	left, _ := f.left.apply([]any{item})
	if f.operator == "" {
		return len(left) > 0
	}
	right, _ := f.right.apply([]any{item})
	if len(left) != 1 || len(right) != 1 {
		return false
	}
	order, ok := compare(left[0], right[0])
	switch {
	case !ok:
		return false
	case order < 0:
		return f.operator == "!=" || f.operator[0] == '<'
	case order > 0:
		return f.operator == "!=" || f.operator[0] == '>'
	}
	return f.operator == "==" || f.operator == "<=" || f.operator == ">="
}

func compare(a, b any) (order int, ok bool) {
	if n, isInteger := a.(int64); isInteger {
		a = float64(n)
	}
	if n, isInteger := b.(int64); isInteger {
		b = float64(n)
	}
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		return cmp.Compare(a, b), ok
	case string:
		b, ok := b.(string)
		return cmp.Compare(a, b), ok
	case bool:
		b, ok := b.(bool)
		return cmp.Compare(Text(a), Text(b)), ok
	}
	return 0, false
}
