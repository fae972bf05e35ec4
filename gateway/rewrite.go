package gateway

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/tree"
)

// withPrefixMoved returns a copy of a rule or a backend that rewrites paths as
// before, once its path test has been narrowed. It reports whether any filter
// replaces the matched prefix.
func withPrefixMoved(parent tree.Tree, from, to test) (moved tree.Tree, replacesPrefix bool) {
	moved = tree.With(parent, nil)
	for _, key := range []string{"filters", "backendRefs"} {
		items := slices.Clone(tree.List(parent[key]))
		for i := range items {
			var replaces bool
			if key == "filters" {
				items[i], replaces = filterWithPrefixMoved(tree.Object(items[i]), from, to)
			} else {
				items[i], replaces = withPrefixMoved(tree.Object(items[i]), from, to)
			}
			moved[key], replacesPrefix = items, replacesPrefix || replaces
		}
	}
	return moved, replacesPrefix
}

func filterWithPrefixMoved(filter tree.Tree, from, to test) (moved tree.Tree, replacesPrefix bool) {
	for _, key := range []string{"urlRewrite", "requestRedirect"} {
		settings := tree.Object(filter[key])
		if path := tree.Object(settings["path"]); path["type"] == "ReplacePrefixMatch" {
			return tree.With(filter, tree.Tree{key: tree.With(settings, tree.Tree{"path": replacement(path, from, to)})}), true
		}
	}
	return filter, false
}

// replacement adds to a replaced prefix what the narrower test matches beyond
// it: with /api replaced by /v2, /api/orders is replaced by /v2/orders.
func replacement(path tree.Tree, from, to test) tree.Tree {
	value := tree.Text(path["replacePrefixMatch"])
	if rest := strings.TrimPrefix(to.value, strings.TrimSuffix(from.value, "/")); rest != "" && to != from {
		value = strings.TrimSuffix(value, "/") + rest
	}
	if to.testType == exact {
		return tree.Tree{"type": "ReplaceFullPath", "replaceFullPath": cmp.Or(value, "/")}
	}
	return tree.With(path, tree.Tree{"replacePrefixMatch": value})
}
