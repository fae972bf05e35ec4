package load

import (
	"context"
	"slices"
	"time"
)

// User is the header that tells one client from the others.
type User struct{ Header, Value string }

type userKey struct{}

// UserOf returns the user for whom a [Sender] is to send, if there is one.
func UserOf(ctx context.Context) (User, bool) {
	user, ok := ctx.Value(userKey{}).(User)
	return user, ok
}

// EachUser returns the first request of each user, and another of some user that
// was answered by another version, if there is one.
func (samples Samples) EachUser() (firsts Samples, flipped *Sample) {
	versions := map[User]string{}
	for _, s := range samples {
		if version, seen := versions[s.User]; !seen {
			versions[s.User], firsts = s.Version, append(firsts, s)
		} else if version != s.Version {
			flipped = &s
		}
	}
	return firsts, flipped
}

// WentBack returns the requests that an older version answered after a newer one had
// answered their user, at a time between which and theirs nothing excuses that.
// Versions are as old as their first answer.
func (samples Samples) WentBack(excused func(from, until time.Time) bool) (back Samples) {
	var versions []string
	last := map[User]Sample{}
	for _, s := range samples {
		if s.Err != nil {
			continue
		}
		if !slices.Contains(versions, s.Version) {
			versions = append(versions, s.Version)
		}
		// Two requests that are under way together have no order.
		if was, seen := last[s.User]; seen && was.Ended.Before(s.Sent) &&
			slices.Index(versions, s.Version) < slices.Index(versions, was.Version) && !excused(was.Sent, s.Ended) {
			back = append(back, s)
		}
		last[s.User] = s
	}
	return back
}
