package timeline

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/sim"
)

func TestBarIsFullAndHidesNoShare(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		weights, total := make([]int, 1+random.IntN(8)), 0
		for i := range weights {
			weights[i] = 1 << random.IntN(12)
			total += weights[i]
		}
		var snapshot sim.Snapshot
		for _, weight := range weights {
			snapshot.Versions = append(snapshot.Versions, sim.Version{Share: 100 * float64(weight) / float64(total)})
		}
		cells := bar(snapshot)
		if utf8.RuneCountInString(cells) != barWidth || strings.Contains(cells, " ") {
			t.Fatalf("%q is not %d full cells", cells, barWidth)
		}
		for i := range weights {
			if !strings.Contains(cells, glyph(i)) {
				t.Fatalf("%q lacks version %d", cells, i)
			}
		}
	}
}
