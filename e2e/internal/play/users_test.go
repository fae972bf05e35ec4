package play

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
)

func TestUsersFaults(t *testing.T) {
	start := time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	// visit has every user ask once, in some second. So many get the new version.
	visit := func(second, onCanary int) (samples load.Samples) {
		for i := users - 1; i >= 0; i-- {
			at, version := start.Add(time.Duration(second)*time.Second), "v1"
			if i < onCanary {
				version = "v2"
			}
			samples = append(samples, load.Sample{Sent: at, Ended: at, Version: version, User: load.User{Value: fmt.Sprint(i)}})
		}
		return samples
	}
	quarter := func(samples ...load.Samples) record {
		all := slices.Concat(samples...)
		return record{users: all, usersRests: []usersRest{{start.Add(3 * time.Second), load.Shares{"v1": 75, "v2": 25}, all}}}
	}
	later := func(setback time.Duration) record {
		r := quarter(visit(1, 250))
		r.users, r.setbacks = slices.Concat(r.users, visit(4, 250), visit(6, 0)), []time.Time{start.Add(setback)}
		return r
	}
	for name, c := range map[string]struct {
		record record
		want   string
	}{
		"sticky":                  {quarter(visit(1, 250), visit(2, 250)), ""},
		"two versions":            {quarter(visit(1, 249), visit(2, 250)), "sees two versions"},
		"too many":                {quarter(visit(1, 255)), "v2 25.5%"},
		"too few":                 {quarter(visit(1, 230)), "v2 23%"},
		"back after an abort":     {later(5 * time.Second), ""},
		"back before an abort":    {later(7 * time.Second), "250 times a user goes back"},
		"back long after a sync":  {later(2 * time.Second), "250 times a user goes back"},
		"some users have no turn": {quarter(visit(1, 250)[1:]), "of 999 users"},
	} {
		got := ""
		for _, f := range usersFaults(&c.record) {
			got += f.text
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
