package providers

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
)

const (
	maxPathBytes = 1024
	// maxUnion bounds how often a path can find one value.
	maxUnion = 4
	// maxDepth bounds the answers that .. searches, as it copies each find once for every level.
	maxDepth = 32
)

// Web is an HTTP request.
type Web struct {
	Access
	URL, Method, Body, JSONPath string
	JSONBody                    json.RawMessage
	TimeoutSeconds              int64
}

func (w *Web) mistake() *Mistake {
	w.Method, w.JSONPath = cmp.Or(w.Method, http.MethodGet), cmp.Or(strings.TrimSpace(w.JSONPath), "{$}")
	switch {
	case !slices.Contains([]string{http.MethodGet, http.MethodPost, http.MethodPut}, w.Method) && !placeholder.In(w.Method):
		return &Mistake{"method", fmt.Sprintf("is %.80q", w.Method), "use GET, POST or PUT"}
	case w.Body != "" && w.JSONBody != nil:
		return &Mistake{"body", "and jsonBody are both set", "keep one"}
	case (w.Body != "" || w.JSONBody != nil) && w.Method == http.MethodGet:
		return &Mistake{"method", "is GET, and a GET has no body", "use POST or PUT"}
	case w.Authentication.SigV4 != (SigV4{}):
		return &Mistake{"authentication.sigv4", "is only for prometheus", "remove it"}
	}
	return cmp.Or(checkURL("url", w.URL), w.Access.mistake(), checkPath(w.JSONPath))
}

// checkPath allows only the paths whose work grows in line with the answer.
func checkPath(path string) *Mistake {
	refuse := func(why, fix string) *Mistake { return &Mistake{"jsonPath", fmt.Sprintf("%.80q %s", path, why), fix} }
	switch {
	case placeholder.In(path):
		return nil
	case len(path) > maxPathBytes:
		return refuse(fmt.Sprintf("has more than %d bytes", maxPathBytes), "shorten it")
	}
	parsed, err := jsonpath.Parse("jsonPath", path)
	if err != nil {
		return refuse("does not parse: "+err.Error(), "write a path such as {$.data.rate}")
	}
	// Text outside braces is a literal, which would pass for the server's answer. A path is never empty.
	action, ok := parsed.Root.Nodes[0].(*jsonpath.ListNode)
	if !ok || len(parsed.Root.Nodes) > 1 {
		return refuse("is not one expression", "put it in braces, as in {$.data.rate}")
	}
	if spreads(action.Nodes) > 1 {
		return refuse("may do too much work", fmt.Sprintf("use at most one .. or one union of %d, outside any filter, and no range", maxUnion))
	}
	return nil
}

// spreads counts the nodes that can find one value several times. One that is never allowed counts twice.
func spreads(nodes []jsonpath.Node) (n int) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *jsonpath.RecursiveNode:
			n++
		case *jsonpath.IdentifierNode:
			n += 2
		case *jsonpath.ListNode:
			n += spreads(node.Nodes)
		case *jsonpath.FilterNode:
			n += 2 * (spreads(node.Left.Nodes) + spreads(node.Right.Nodes))
		case *jsonpath.UnionNode:
			n += 1 + len(node.Nodes)/(maxUnion+1)
			for _, list := range node.Nodes {
				n += spreads(list.Nodes)
			}
		}
	}
	return n
}

// Pick returns the first value that JSONPath finds in a decoded answer.
func (w *Web) Pick(document any) (any, error) {
	if strings.Contains(w.JSONPath, "..") && isDeeper(document, maxDepth) {
		return nil, fmt.Errorf("the answer has more than %d levels, too many for .. to search", maxDepth)
	}
	query := jsonpath.New("jsonPath")
	if err := query.Parse(w.JSONPath); err != nil {
		return nil, err
	}
	found, err := query.FindResults(document)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 || len(found[0]) == 0:
		return nil, errors.New("it finds nothing in the answer")
	case !found[0][0].IsValid():
		return nil, nil //nolint:nilnil // JSON's null is a value.
	}
	return found[0][0].Interface(), nil
}

func isDeeper(node any, levels int) bool {
	switch node := node.(type) {
	case []any:
		return levels == 0 || slices.ContainsFunc(node, func(item any) bool { return isDeeper(item, levels-1) })
	case map[string]any:
		for _, item := range node {
			if levels == 0 || isDeeper(item, levels-1) {
				return true
			}
		}
	}
	return false
}
