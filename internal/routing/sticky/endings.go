package sticky

import "strings"

// Finest is how many parts of the whole have an ending each. A smaller share has none.
const Finest = 100

// Nothing says whether identifiers are decimal, hexadecimal or of all letters.
// So each of these runs of characters gives up the same share of its endings.
func runs() [3]string { return [...]string{"0123456789", "abcdef", "ghijklmnopqrstuvwxyz"} }

// side is where a share of the endings is taken from.
type side bool

const lowest, highest side = false, true

// endings returns the expression for part/whole of them, rounded down, or "" if that
// is none. part is less than whole, and a larger one loses no ending.
//
// Of the decimal ones, the lowest 25 of 100 are 00 to 24: all that begin with 0 or 1,
// and the lower half of those that begin with 2.
func (s side) endings(part, whole int64) string {
	var alternatives []string
	if first := s.characters(part, whole); first != "" {
		alternatives = append(alternatives, first+`[0-9A-Za-z]`)
	}
	for _, run := range runs() {
		scaled := part * int64(len(run))
		if second := s.characters(scaled%whole, whole); second != "" {
			n := int(scaled / whole)
			alternatives = append(alternatives, `[`+inBothCases(s.cut(run, n, n+1))+`]`+second)
		}
	}
	return strings.Join(alternatives, "|")
}

// characters returns the class of part/whole of each run, or "".
func (s side) characters(part, whole int64) (class string) {
	for _, run := range runs() {
		taken := s.cut(run, 0, int(part*int64(len(run))/whole))
		if len(taken) > 1 {
			taken = taken[:1] + "-" + taken[len(taken)-1:]
		}
		class += inBothCases(taken)
	}
	if class == "" {
		return ""
	}
	return `[` + class + `]`
}

// cut is run[from:to], counted from the side.
func (s side) cut(run string, from, to int) string {
	if s == highest {
		return run[len(run)-to : len(run)-from]
	}
	return run[from:to]
}

// inBothCases does without the flag (?i), which not every dialect has.
func inBothCases(characters string) string {
	if upper := strings.ToUpper(characters); upper != characters {
		return upper + characters
	}
	return characters
}
