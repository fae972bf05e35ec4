// Package optional reads the API's fields in which unset differs from zero.
package optional

// Or returns a field's value, or its default if it is unset.
func Or[T any](field *T, fallback T) T {
	if field == nil {
		return fallback
	}
	return *field
}
