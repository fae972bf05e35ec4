package routes

import "strings"

// IsHeaderName reports whether a name is an HTTP token. A step may also name a
// pseudo-header or a claim, which only some routers can test.
func IsHeaderName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) })
}
