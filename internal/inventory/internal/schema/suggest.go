package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// suggest says what was meant by a name that in lacks, or "". The object around in is outer.
func suggest(name string, in, outer *node) string {
	if in.advice != nil && in.advice(name) != "" {
		return in.advice(name)
	}
	names := slices.Sorted(maps.Keys(in.fields))
	folded := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
	// A third of a name may be wrong before it is another name.
	nearest, least := "", len(name)/3+1
	for _, candidate := range names {
		if len(name) > 2*len(candidate) {
			continue
		}
		if d := distance(folded, strings.ToLower(candidate)); d < least {
			nearest, least = candidate, d
		}
	}
	if nearest != "" && least <= 2 {
		return fmt.Sprintf("write %q", nearest)
	}
	if outer.has(name) {
		return "move it up one level"
	}
	for _, inner := range names {
		if in.fields[inner].has(name) {
			return fmt.Sprintf("move it under %q", inner)
		}
	}
	if nearest != "" {
		return fmt.Sprintf("write %q", nearest)
	}
	return ""
}

// adviseOnRouter places the settings of a router that is a plugin.
func adviseOnRouter(name string) string {
	switch {
	case strings.Contains(strings.ToLower(name), "gateway"):
		return `move it under "plugins", with the key "argoproj-labs/gatewayAPI"`
	case strings.Contains(name, "/"):
		return `move it under "plugins"`
	}
	return ""
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
