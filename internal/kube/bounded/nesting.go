package bounded

// MaxDepth bounds the lists and maps around a value in a spec or a status.
const MaxDepth = 100

// Nesting follows how deep a stream of JSON is, byte by byte. The zero value is at its start.
type Nesting struct {
	depth             int
	inString, escaped bool
}

// Next returns how many lists and maps are around the next byte. Their own brackets are outside.
func (n *Nesting) Next(c byte) int {
	switch {
	case n.escaped:
		n.escaped = false
	case n.inString:
		n.inString, n.escaped = c != '"', c == '\\'
	case c == '"':
		n.inString = true
	case c == '[', c == '{':
		n.depth++
		return n.depth - 1
	case c == ']', c == '}':
		n.depth--
	}
	return n.depth
}

// IsDeeper reports whether data has a value inside more than so many lists and maps.
func IsDeeper(data []byte, levels int) bool {
	var n Nesting
	for _, c := range data {
		if n.Next(c) > levels {
			return true
		}
	}
	return false
}
