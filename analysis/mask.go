package analysis

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
)

const (
	masked = "*****"
	// maxShown bounds each value and message in a status.
	maxShown = 1024
	// leastEncoded keeps the base64 of a very short Secret from matching everywhere.
	leastEncoded = 6
)

// newMask hides Secrets, also in the encodings in which a server or an error may echo them.
func newMask(secrets map[SecretKey]string) *strings.Replacer {
	var forms []string
	for _, secret := range secrets {
		// A Secret made from a file ends in a newline, which an echo may lack.
		secret = strings.TrimSpace(secret)
		inJSON, inGo := string(edit.JSON(secret)), strconv.Quote(secret)
		forms = append(forms, secret, inJSON[1:len(inJSON)-1], inGo[1:len(inGo)-1],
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
	return strings.NewReplacer(pairs...)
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
	if len(text) > maxShown {
		text = text[:maxShown] + "..."
	}
	return strings.ToValidUTF8(text, "?")
}
