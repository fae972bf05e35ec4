package scenario

import (
	"cmp"
	"errors"
	"time"
)

// defaultSettle is each settle time that a scenario does not give.
const defaultSettle = Duration(2 * time.Second)

// Settles returns the planner's two settle times.
func (s Settings) Settles() (settle, alb time.Duration) {
	return time.Duration(*cmp.Or(s.Settle, new(defaultSettle))), time.Duration(*cmp.Or(s.ALBSettle, new(defaultSettle)))
}

// LongestSettle returns the greater of the two settle times.
func (s Settings) LongestSettle() time.Duration {
	settle, alb := s.Settles()
	return max(settle, alb)
}

// Lags returns how long a proxy, and how long an ALB, may hold an old routing.
// A scenario that gives no settle time gets its proxyLag as written.
func (s Settings) Lags() (proxy, alb time.Duration) {
	lag := time.Duration(s.ProxyLag)
	if s.Settle == nil && s.ALBSettle == nil {
		return lag, lag
	}
	settle, albSettle := s.Settles()
	return min(lag, settle), min(lag, albSettle)
}

func (s Settings) validateSettles() error {
	if settle, alb := s.Settles(); settle == 0 || alb == 0 {
		return errors.New("a settle time is 0s; give settle and albSettle a time such as 2s, or leave them out")
	}
	return nil
}
