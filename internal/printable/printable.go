// Package printable keeps users' text from steering the terminal that shows it.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Line returns text with line breaks, escape codes and other invisible
// characters spelt out as in a Go string.
func Line(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}
