// Package bounded decodes JSON that anyone may have written, in a time that its size bounds.
package bounded

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
)

// costly matches the numbers that resource.Quantity takes hours to parse, compare
// or print: those with an exponent from 100, or with more than 64 digits.
var costly = regexp.MustCompile(`^[-+]?(?:[0-9.]*[eE][-+]?0*[1-9][0-9]{2,}$|[0-9.]{65})`)

// Unmarshal is [json.Unmarshal], but refuses a quantity that is costly. With an
// error it returns the document that the error is about.
func Unmarshal(data []byte, into any) (read []byte, _ error) {
	if marked, err := Check(data, into); err != nil {
		_ = json.Unmarshal(marked, into) // for what does decode
		return marked, err
	}
	return data, json.Unmarshal(data, into)
}

// Check is the part of [Unmarshal] that comes before decoding. It leaves into as it is.
func Check(data []byte, into any) (read []byte, _ error) {
	// Only the decoder knows which values are quantities, so it gets a document
	// in which they are malformed. A commit hash such as 1e23456 passes.
	marked := markCostly(data)
	if marked == nil {
		return data, nil
	}
	return marked, json.Unmarshal(marked, reflect.New(reflect.TypeOf(into).Elem()).Interface())
}

// markCostly returns data with each costly value made a string that is no quantity,
// or nil if it has none.
func markCostly(data []byte) (marked []byte) {
	var copied int
	for start := 0; start < len(data); start++ {
		end := endOfValue(data, start)
		if end == start {
			continue
		}
		text := bytes.TrimSpace(bytes.Trim(data[start:end], `"`))
		if len(text) > 0 && isInNumber(text[0]) && costly.Match(text) {
			marked = append(append(marked, data[copied:start]...), `"`+string(costly.Find(text))+` (out of range)"`...)
			copied = end
		}
		start = end - 1
	}
	if marked == nil {
		return nil
	}
	return append(marked, data[copied:]...)
}

// endOfValue returns where the string or number at start ends, or start if there is none.
func endOfValue(data []byte, start int) int {
	end := start
	if data[start] != '"' {
		for end < len(data) && isInNumber(data[end]) {
			end++
		}
		return end
	}
	for end++; end < len(data) && data[end] != '"'; end++ {
		if data[end] == '\\' {
			end++
		}
	}
	return min(end+1, len(data))
}

func isInNumber(c byte) bool {
	return '0' <= c && c <= '9' || c == '-' || c == '+' || c == '.' || c == 'e' || c == 'E'
}
