package analysis

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	masked = "*****"
	// MaxShown bounds each value and message in a status.
	MaxShown = 1024
	// maxEscaped is how far past that an escaped Secret is followed.
	maxEscaped = 64 << 10
	// leastEncoded keeps the base64 of a very short Secret from matching everywhere.
	leastEncoded = 6
)

// mask hides Secrets, also in the encodings in which a server or an error may echo them.
type mask struct{ *strings.Replacer }

// show returns a text as a status may have it. Masking comes first, as a Secret
// that was cut would not be found.
func (m mask) show(text string) string {
	text = m.Replace(text)
	text = text[:min(len(text), MaxShown+maxEscaped)]
	// Encoders differ in what they escape, and JSON inside JSON is escaped twice.
	plain := unescape(text)
	if hidden := m.Replace(plain); hidden != plain {
		text = hidden
	}
	return shorten(text)
}

var escapeSequence = regexp.MustCompile(`\\+(u[dD][89abAB][[:xdigit:]]{2}\\+u[[:xdigit:]]{4}|u[[:xdigit:]]{4}|[nrt]?)`)

// unescape undoes any number of rounds of JSON's escapes. It drops a backslash that is text too.
func unescape(text string) string {
	return escapeSequence.ReplaceAllStringFunc(text, func(sequence string) (plain string) {
		parts := strings.FieldsFunc(sequence, func(r rune) bool { return r == '\\' })
		_ = json.Unmarshal([]byte(`"\`+strings.Join(parts, `\`)+`"`), &plain) // Backslashes alone give nothing.
		return plain
	})
}

func newMask(secrets map[SecretKey]string) mask {
	var forms []string
	for _, secret := range secrets {
		// A Secret made from a file ends in a newline, which an echo may lack.
		secret = strings.TrimSpace(secret)
		inGo := strconv.Quote(secret)
		forms = append(forms, secret, unescape(secret), inGo[1:len(inGo)-1],
			url.QueryEscape(secret), url.PathEscape(secret), (&url.URL{Path: secret}).EscapedPath())
		forms = append(forms, inBase64(secret)...)
	}
	// Longest first, so that a Secret which begins with another is hidden whole.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	for _, form := range forms {
		if form != "" {
			pairs = append(pairs, form, masked)
		}
	}
	return mask{strings.NewReplacer(pairs...)}
}

// inBase64 returns what a text becomes inside longer base64, such as a password
// in basic authentication: one form for each position within a group of three bytes.
func inBase64(text string) (forms []string) {
	for offset := range 3 {
		encoded := base64.StdEncoding.EncodeToString(append(make([]byte, offset), text...))
		if from, to := (offset*8+5)/6, (offset+len(text))*8/6; to-from >= leastEncoded {
			forms = append(forms, encoded[from:to])
		}
	}
	return forms
}

func shorten(text string) string {
	if len(text) > MaxShown {
		text = text[:MaxShown] + "..."
	}
	return strings.ToValidUTF8(text, "?")
}
