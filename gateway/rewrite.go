package gateway

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
)

// withPrefixMoved returns a copy of a rule or a backend that rewrites paths as
// before, once its path test has been narrowed. It reports whether any filter
// replaces the matched prefix.
func withPrefixMoved(parent jsontree.Tree, from, to test) (moved jsontree.Tree, replacesPrefix bool) {
	moved = jsontree.With(parent, nil)
	for _, key := range []string{"filters", "backendRefs"} {
		items := slices.Clone(jsontree.List(parent[key]))
		for i := range items {
			var replaces bool
			if key == "filters" {
				items[i], replaces = filterWithPrefixMoved(jsontree.Object(items[i]), from, to)
			} else {
				items[i], replaces = withPrefixMoved(jsontree.Object(items[i]), from, to)
			}
			moved[key], replacesPrefix = items, replacesPrefix || replaces
		}
	}
	return moved, replacesPrefix
}

func filterWithPrefixMoved(filter jsontree.Tree, from, to test) (moved jsontree.Tree, replacesPrefix bool) {
	for _, key := range []string{"urlRewrite", "requestRedirect"} {
		settings := jsontree.Object(filter[key])
		if path := jsontree.Object(settings["path"]); path["type"] == "ReplacePrefixMatch" {
			return jsontree.With(filter, jsontree.Tree{key: jsontree.With(settings, jsontree.Tree{"path": replacement(path, from, to)})}), true
		}
	}
	return filter, false
}

// replacement adds to a replaced prefix what the narrower test matches beyond
// it: with /api replaced by /v2, /api/orders is replaced by /v2/orders.
func replacement(path jsontree.Tree, from, to test) jsontree.Tree {
	value := jsontree.Text(path["replacePrefixMatch"])
	if rest := strings.TrimPrefix(to.value, strings.TrimSuffix(from.value, "/")); rest != "" && to != from {
		value = strings.TrimSuffix(value, "/") + rest
	}
	if to.testType == exact {
		return jsontree.Tree{"type": "ReplaceFullPath", "replaceFullPath": cmp.Or(value, "/")}
	}
	return jsontree.With(path, jsontree.Tree{"replacePrefixMatch": value})
}
