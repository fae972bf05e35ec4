package load

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Shares are percentages of requests, by the version that answers them. A
// version that gets none is left out.
type Shares map[string]float64

// Unanswered is the key in [Shares] of the requests that fail.
const Unanswered = "unanswered"

// deviations is the sampling error that is allowed, in standard deviations.
// Chance exceeds it in about 7 of a million comparisons.
const deviations = 4.5

// Explains reports whether n requests, drawn at these shares, could have given
// the measured ones. A share of 0% or 100% must be met exactly.
func (s Shares) Explains(measured Shares, n int) bool {
	for _, version := range s.versionsWith(measured) {
		p := min(1, s[version]/100)
		if math.Abs(measured[version]-s[version]) > 100*deviations*math.Sqrt(p*(1-p)/float64(n))+1e-6 {
			return false
		}
	}
	return n > 0
}

// Distance returns the largest difference in a version's share, in percentage points.
func (s Shares) Distance(other Shares) float64 {
	distance := 0.0
	for _, version := range s.versionsWith(other) {
		distance = max(distance, math.Abs(s[version]-other[version]))
	}
	return distance
}

func (s Shares) versionsWith(other Shares) []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(s)), maps.Keys(other))
}

func (s Shares) String() string {
	var parts []string
	for _, version := range slices.Sorted(maps.Keys(s)) {
		parts = append(parts, fmt.Sprintf("%s %.3g%%", version, s[version]))
	}
	return strings.Join(parts, ", ")
}
