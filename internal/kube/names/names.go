// Package names keeps the names that are made of a user's within Kubernetes's
// limit. The server never shortens one, and no retry would succeed.
package names

import (
	"fmt"
	"hash/fnv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Longest is the most characters in the name of a ReplicaSet or a custom resource.
const Longest = validation.DNS1123SubdomainMaxLength

// Fit returns name if an object can have it, and else [Cut] of it.
func Fit(name string) string { return Cut(name, Longest) }

// Cut returns name if it has at most length characters. If not, it returns its
// start and a hash of all of it, so that different names stay different.
func Cut(name string, length int) string {
	if len(name) <= length {
		return name
	}
	digest := fnv.New64a()
	digest.Write([]byte(name))
	suffix := fmt.Sprintf("-%016x", digest.Sum64())
	// Each part between dots has to end in a letter or a digit.
	return strings.TrimRight(name[:max(0, length-len(suffix))], ".-") + suffix
}
