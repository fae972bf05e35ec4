package analysis

import (
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/expr-lang/expr/parser"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
)

// An argument may come from an annotation or a label, so it must stay text: it
// may not end the string, or the part of a URL, that it is put in.

var (
	expressionField = regexp.MustCompile(`(?i)^((success|failure)Condition|provider\.\w+\.rangeQuery\.(start|end))$`)
	queryField      = regexp.MustCompile(`(?i)^provider\.\w+\.(query|queries\..*|jsonPath)$`)
	urlField        = regexp.MustCompile(`(?i)^provider\.\w+\.(url|address|authentication\.oauth2\.tokenUrl)$`)
	bodyField       = regexp.MustCompile(`(?i)^provider\.web\.body$`)

	// These find each string and comment. The group is set for a string that is left open.
	expressionTokens = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|` + quoted)
	queryTokens      = regexp.MustCompile(`(?s)#[^\n]*|` + quoted)

	// plainOperand needs no brackets: a number, a word or a comparison.
	plainOperand = regexp.MustCompile(`^\s*([-+]?[\w.]*([eE][-+]\d+)?|[<>]=?|[=!]=)\s*$`)
)

const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`|([\"'`]).*"

// escape returns a value as it is to stand between two parts of a metric's field.
// One that is the whole field stays as it is.
func escape(field, before, value, after string) (string, error) {
	switch {
	case strings.TrimSpace(before+after) == "":
		return value, nil
	case expressionField.MatchString(field):
		if quote := openQuote(expressionTokens, before); quote != "" {
			return inQuotes(quote, value)
		}
		return asOperand(value)
	case queryField.MatchString(field):
		return inQuotes(openQuote(queryTokens, before), value)
	case urlField.MatchString(field):
		return inURL(before, value, after)
	case bodyField.MatchString(field) && strings.IndexAny(strings.TrimSpace(before), "{[") == 0 && openQuote(queryTokens, before) == `"`:
		text := string(edit.JSON(value))
		return text[1 : len(text)-1], nil
	}
	return value, nil
}

// openQuote returns the quote of the string in which a text ends, or "".
func openQuote(tokens *regexp.Regexp, text string) string {
	if all := tokens.FindAllStringSubmatch(text, -1); len(all) > 0 {
		return all[len(all)-1][1]
	}
	return ""
}

func inQuotes(quote, value string) (string, error) {
	switch {
	case quote == "`" && strings.Contains(value, quote):
		return "", errors.New("has a backtick, which would end its string; put the reference in double quotes")
	case quote == "`", quote == "":
		return value, nil
	}
	return strings.NewReplacer(`\`, `\\`, quote, `\`+quote, "\n", `\n`, "\r", `\r`).Replace(value), nil
}

// asOperand keeps a value outside quotes from changing what the rest of an expression means.
func asOperand(value string) (string, error) {
	if plainOperand.MatchString(value) {
		return value, nil
	}
	if _, err := parser.Parse(value); err != nil || len(value) > maxExpressionBytes {
		return "", errors.New("is no number or expression; put the reference in quotes")
	}
	return "(" + value + "\n)", nil // The line ends any comment.
}

func inURL(before, value, after string) (string, error) {
	_, rest, hasScheme := strings.Cut(before, "://")
	switch {
	// It is the address, the last part of that, or the whole query.
	case before == "", !hasScheme && !strings.ContainsAny(before, "/?#"), after == "" && strings.Index(before, "?") == len(before)-1:
		return value, nil
	case strings.ContainsAny(before, "?#"):
		return url.QueryEscape(value), nil
	case strings.Contains(rest, "/") && (value == "." || value == ".."):
		return "", errors.New("would lead out of its path; give it another value")
	case strings.Contains(rest, "/"), !hasScheme:
		return url.PathEscape(value), nil
	case strings.Contains(value, "@"), after != "" && strings.ContainsAny(value, `/\?#`):
		return "", errors.New("is part of a host, and has a character that would end that; pass the whole address as one argument")
	}
	return value, nil
}
