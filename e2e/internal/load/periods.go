package load

import (
	"math"
	"slices"
	"time"
)

// window is the shortest [Period].
const window = 200 * time.Millisecond

// significant is a G statistic that chance hardly ever gives.
const significant = 30

// Period is a stretch of time in which the shares did not change.
type Period struct {
	From, Until time.Time
	Samples     Samples
}

// Periods cuts the requests wherever the shares change by more than chance
// explains. It starts with short windows and joins the most alike first, so a
// brief change is not averaged away.
func (samples Samples) Periods() []Period {
	var periods []Period
	for rest := samples; len(rest) > 0; {
		from := samples[0].Sent.Add(rest[0].Sent.Sub(samples[0].Sent).Truncate(window))
		p := Period{from, from.Add(window), rest.Between(from, from.Add(window))}
		periods, rest = append(periods, p), rest[len(p.Samples):]
	}
	var differences []float64 // between each period and the next
	for i := 1; i < len(periods); i++ {
		differences = append(differences, difference(periods[i-1].Samples, periods[i].Samples))
	}
	for len(differences) > 0 && slices.Min(differences) < significant {
		i := slices.Index(differences, slices.Min(differences))
		from, until := periods[i].From, periods[i+1].Until
		periods = slices.Replace(periods, i, i+2, Period{from, until, samples.Between(from, until)})
		differences = slices.Delete(differences, i, i+1)
		for j := max(0, i-1); j <= i && j < len(differences); j++ {
			differences[j] = difference(periods[j].Samples, periods[j+1].Samples)
		}
	}
	return periods
}

// difference is the G statistic of two sets of requests. It is infinite if
// joining them would spread a failure, or a version's last few answers, over a
// time that had none.
func difference(a, b Samples) float64 {
	g, first, second := 0.0, a.Shares(), b.Shares()
	joint := Shares{}
	for _, version := range first.versionsWith(second) {
		joint[version] = (first[version]*float64(len(a)) + second[version]*float64(len(b))) / float64(len(a)+len(b))
	}
	for _, side := range []struct {
		shares Shares
		n      int
	}{{first, len(a)}, {second, len(b)}} {
		for version, expected := range joint {
			if share := side.shares[version]; share > 0 {
				g += 2 * float64(side.n) * share / 100 * math.Log(share/expected)
			} else if version == Unanswered || side.n >= Rate {
				return math.Inf(1)
			}
		}
	}
	return g
}
