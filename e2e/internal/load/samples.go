package load

import (
	"slices"
	"time"
)

// Samples are requests. All methods but Shares need them in the order of sending.
type Samples []Sample

// Between returns the requests that were sent from one time until before another.
func (samples Samples) Between(from, until time.Time) Samples {
	index := func(t time.Time) int {
		i, _ := slices.BinarySearchFunc(samples, t, func(s Sample, t time.Time) int { return s.Sent.Compare(t) })
		return i
	}
	return samples[index(from):index(until)]
}

// Shares returns the part of the requests that each version answered.
func (samples Samples) Shares() Shares {
	shares := Shares{}
	for _, s := range samples {
		if s.Err != nil {
			shares[Unanswered]++
		} else {
			shares[s.Version]++
		}
	}
	for version := range shares {
		shares[version] *= 100 / float64(len(samples))
	}
	return shares
}

// Failures are the requests that got no answer.
type Failures struct {
	// Early ones were sent before the first answer came: nothing had served yet.
	Early Samples
	// Lost are all the others.
	Lost Samples
}

// Failures sorts out the requests that failed.
func (samples Samples) Failures() Failures {
	var f Failures
	first := slices.IndexFunc(samples, func(s Sample) bool { return s.Err == nil })
	for _, s := range samples {
		switch {
		case s.Err == nil:
		case first < 0 || s.Sent.Before(samples[first].Ended):
			f.Early = append(f.Early, s)
		default:
			f.Lost = append(f.Lost, s)
		}
	}
	return f
}

// LeastRate returns the fewest requests that were sent in a whole second,
// counting seconds from the first request. It is 0 without a whole second.
func (samples Samples) LeastRate() int {
	var counts []int
	for rest := samples; len(rest) > 0; {
		from := samples[0].Sent.Add(time.Duration(len(counts)) * time.Second)
		n := len(rest.Between(from, from.Add(time.Second)))
		counts, rest = append(counts, n), rest[n:]
	}
	if len(counts) < 2 {
		return 0
	}
	return slices.Min(counts[:len(counts)-1])
}
