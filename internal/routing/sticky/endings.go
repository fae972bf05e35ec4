package sticky

import "strings"

// Finest is the smallest share that has an ending, as a part of the whole.
const Finest = 100

// Nothing says whether identifiers are decimal, hexadecimal or of all letters.
// So each of these runs of characters gives up the same share of its endings.
func runs() [3]string { return [...]string{"0123456789", "abcdef", "ghijklmnopqrstuvwxyz"} }

// lowest returns the expression for the lowest part/whole of the endings, rounded
// down, or "" if that is none. part is less than whole, and a larger one loses no ending.
//
// Of the decimal ones, 25 of 100 are 00 to 24: all that begin with 0 or 1, and the
// lower half of those that begin with 2.
func lowest(part, whole int64) string {
	var alternatives []string
	if first := lowestCharacters(part, whole); first != "" {
		alternatives = append(alternatives, first+`[0-9A-Za-z]`)
	}
	for _, run := range runs() {
		scaled := part * int64(len(run))
		if second := lowestCharacters(scaled%whole, whole); second != "" {
			alternatives = append(alternatives, `[`+inBothCases(run[scaled/whole:][:1])+`]`+second)
		}
	}
	return strings.Join(alternatives, "|")
}

// lowestCharacters returns the class of the lowest part/whole of each run, or "".
func lowestCharacters(part, whole int64) (class string) {
	for _, run := range runs() {
		if n := part * int64(len(run)) / whole; n > 1 {
			class += inBothCases(run[:1] + "-" + run[n-1:n])
		} else {
			class += inBothCases(run[:n])
		}
	}
	if class == "" {
		return ""
	}
	return `[` + class + `]`
}

// inBothCases does without the flag (?i), which not every dialect has.
func inBothCases(characters string) string {
	if upper := strings.ToUpper(characters); upper != characters {
		return upper + characters
	}
	return characters
}
