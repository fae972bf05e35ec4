package sticky

import (
	"errors"
	"fmt"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/router"
)

// Field is where a Rollout names the identifier, for problems.
const Field = "metadata.annotations[" + v1alpha1.StickyByAnnotation + "]"

// maxName is Gateway API's limit for a header. It also keeps a cookie's expression
// within Istio's 1024 bytes, even if every character has to be quoted.
const maxName = 256

// Parse reads "header:NAME" or "cookie:NAME".
func Parse(text string) (router.Identifier, error) {
	kind, name, _ := strings.Cut(text, ":")
	kind, name = strings.ToLower(strings.TrimSpace(kind)), strings.TrimSpace(name)
	switch {
	case len(name) > maxName:
		return router.Identifier{}, fmt.Errorf("has a name of %d bytes, and the limit is %d", len(name), maxName)
	case kind != "header" && kind != "cookie" || !routes.IsHeaderName(name):
		return router.Identifier{}, fmt.Errorf("is %.300q", text)
	case kind == "cookie":
		return router.Identifier{Cookie: name}, nil
	case strings.EqualFold(name, cookieHeader):
		return router.Identifier{}, errors.New("names the header that has all the cookies, which any of them changes")
	}
	return router.Identifier{Header: strings.ToLower(name)}, nil
}
