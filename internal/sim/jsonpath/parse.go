// Package jsonpath evaluates kubectl's JSONPath on decoded JSON: fields,
// wildcards, recursive descent, indexes, slices, unions and filters. It has no
// templates, so no range and no text between braces.
package jsonpath

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const maxLength = 1024

// Path is a parsed path.
type Path struct {
	text  string
	parts []chain
}

// Parse accepts a path with or without its braces and leading dot.
func Parse(text string) (Path, error) {
	if text == "" || len(text) > maxLength {
		return Path{}, fmt.Errorf("a JSONPath has 1 to %d bytes, and this has %d", maxLength, len(text))
	}
	path, rest := Path{text: text}, text
	if !strings.HasPrefix(text, "{") {
		rest = "{." + strings.TrimLeft(text, "$.") + "}"
	}
	for rest != "" {
		inner, after, ok := enclosed(rest, '{', '}')
		if !ok {
			return Path{}, fmt.Errorf("%q is not a JSONPath: expected {…} at %q", text, rest)
		}
		part, err := parseChain(inner)
		if err != nil {
			return Path{}, fmt.Errorf("%q is not a JSONPath: %w", text, err)
		}
		path.parts, rest = append(path.parts, part), after
	}
	return path, nil
}

func (p Path) String() string { return p.text }

// MarshalText returns the path as it was written.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.text), nil }

// UnmarshalText parses a path.
func (p *Path) UnmarshalText(text []byte) (err error) {
	*p, err = Parse(string(text))
	return err
}

// enclosed splits "[inner]rest", minding nested pairs and quotes.
func enclosed(text string, opening, closing byte) (inner, rest string, ok bool) {
	if text[0] != opening {
		return "", "", false
	}
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == opening:
			depth++
		case c == closing:
			if depth--; depth == 0 {
				return text[1:i], text[i+1:], true
			}
		}
	}
	return "", "", false
}

var (
	fieldName = regexp.MustCompile(`^(\\.|[^\s.,\[\]$@{}\\])*`)
	slice     = regexp.MustCompile(`^(-?\d+)?(:(-?\d+)?(?::(\d+)?)?)?$`)
	compared  = regexp.MustCompile(`^([^!<>=]+)(==|!=|<=|>=|<|>)(.+)$`)
)

func parseChain(text string) (chain, error) {
	var steps chain
	for text != "" {
		switch text[0] {
		case ' ', '$', '@':
			text = text[1:]
		case '.':
			if text = text[1:]; strings.HasPrefix(text, ".") {
				steps, text = append(steps, descendants), text[1:]
			}
			name := fieldName.FindString(text)
			if text = text[len(name):]; name == "*" {
				steps = append(steps, members)
			} else if name != "" {
				steps = append(steps, field(strings.ReplaceAll(name, `\`, "")))
			}
		case '[':
			inner, rest, ok := enclosed(text, '[', ']')
			if !ok {
				return nil, errors.New("a [ is not closed")
			}
			next, err := parseBracket(inner)
			if err != nil {
				return nil, err
			}
			steps, text = append(steps, next), rest
		default:
			return nil, fmt.Errorf("expected . or [ at %q", text)
		}
	}
	return steps, nil
}

func parseBracket(text string) (step, error) {
	if test, ok := strings.CutPrefix(text, "?("); ok && strings.HasSuffix(test, ")") {
		return parseFilter(strings.TrimSuffix(test, ")"))
	}
	var choices []step
	for choice := range strings.SplitSeq(text, ",") {
		choice = strings.TrimSpace(choice)
		if choice == "*" {
			choice = ":"
		}
		if name, ok := quoted(choice); ok {
			steps, err := parseChain("." + name)
			if err != nil {
				return nil, err
			}
			choices = append(choices, steps.apply)
			continue
		}
		m := slice.FindStringSubmatch(choice)
		if m == nil || choice == "" {
			return nil, fmt.Errorf("[%s] is no index, slice, quoted name or filter", text)
		}
		choices = append(choices, span{from: number(m[1]), to: number(m[3]), stride: number(m[4]), single: m[2] == ""}.apply)
	}
	return union(choices), nil
}

func number(digits string) *int {
	if digits == "" {
		return nil
	}
	n, _ := strconv.ParseInt(digits, 10, 32) // one out of range is clamped, and finds nothing
	return new(int(n))
}

func quoted(text string) (string, bool) {
	if len(text) < 2 || text[0] != text[len(text)-1] || text[0] != '"' && text[0] != '\'' {
		return "", false
	}
	if unescaped, err := strconv.Unquote(text); err == nil {
		return unescaped, true
	}
	return text[1 : len(text)-1], true
}

func parseFilter(text string) (step, error) {
	m := compared.FindStringSubmatch(text)
	if m == nil {
		left, err := parseOperand(text)
		return filter{left: left}.apply, err
	}
	left, leftErr := parseOperand(m[1])
	right, rightErr := parseOperand(m[3])
	return filter{left, m[2], right}.apply, errors.Join(leftErr, rightErr)
}

func parseOperand(text string) (chain, error) {
	text = strings.TrimSpace(text)
	if s, ok := quoted(text); ok {
		return chain{literal(s)}, nil
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return chain{literal(n)}, nil
	}
	if text == "true" || text == "false" {
		return chain{literal(text == "true")}, nil
	}
	return parseChain(text)
}
