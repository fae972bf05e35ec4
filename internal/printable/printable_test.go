package printable

import (
	"testing"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		`web:v1 "a" <b> \ é 語`: `web:v1 "a" <b> \ é 語`,
		"\x1b[2J\r\n\t\a":      `\x1b[2J\r\n\t\a`,
		"\u009b31m\u202e":      `\u009b31m\u202e`,
		"\x9b":                 "\ufffd",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}
