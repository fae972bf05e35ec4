package router

// Identifier says which part of a request tells its user from others. One field
// is set, or none if users need not stay on one version.
type Identifier struct {
	// Header is in lower case. The name of a Cookie has a case.
	Header, Cookie string
}
