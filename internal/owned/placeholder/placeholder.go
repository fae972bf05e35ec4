// Package placeholder finds {{args.NAME}} in an analysis's metrics.
package placeholder

import (
	"regexp"
	"strings"
)

var (
	argument = regexp.MustCompile(`\{\{\s*args\.([^\s{}]+)\s*\}\}`)
	opening  = regexp.MustCompile(`\{\{[^{}"\\]{0,60}\}{0,2}`)
)

// In reports whether a text refers to an argument.
func In(text string) bool { return argument.MatchString(text) }

// Names returns the arguments that a metric's JSON refers to.
func Names(metric []byte) (names []string) {
	for _, match := range argument.FindAllSubmatch(metric, -1) {
		names = append(names, string(match[1]))
	}
	return names
}

// Stray returns the first {{ in a metric's JSON that begins no argument, with what
// follows it, or "". Sent as written, it would find nothing, and that may pass.
func Stray(metric []byte) string {
	return string(opening.Find(argument.ReplaceAll(metric, []byte("_"))))
}

// Replace replaces each reference for which value finds one. That is given the
// result so far, and the rest of the text. A value is not searched again.
func Replace(text string, value func(name, before, after string) (string, bool)) string {
	var result strings.Builder
	end := 0
	for _, at := range argument.FindAllStringSubmatchIndex(text, -1) {
		result.WriteString(text[end:at[0]])
		replacement, found := value(text[at[2]:at[3]], result.String(), text[at[1]:])
		if end = at[1]; !found {
			replacement = text[at[0]:end]
		}
		result.WriteString(replacement)
	}
	return result.String() + text[end:]
}
