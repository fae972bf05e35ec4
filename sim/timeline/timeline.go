// Package timeline shows a played scenario to a person, as text or as a picture.
package timeline

import (
	"slices"
	"strconv"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim"
)

// track is one Rollout and its versions, in the order of their first pods.
type track struct {
	rollout  patch.Ref
	versions []string
}

func tracksOf(result *sim.Result) []track {
	var tracks []track
	for _, entry := range result.Entries {
		for _, snapshot := range entry.Rollouts {
			i := slices.IndexFunc(tracks, func(t track) bool { return t.rollout == snapshot.Rollout })
			if i < 0 {
				i, tracks = len(tracks), append(tracks, track{rollout: snapshot.Rollout})
			}
			for _, version := range snapshot.Versions {
				if !slices.Contains(tracks[i].versions, version.Name) {
					tracks[i].versions = append(tracks[i].versions, version.Name)
				}
			}
		}
	}
	return tracks
}

// after returns the Rollout just after an entry, with every version of the
// track in its place, whether it has pods or not.
func (t track) after(entry sim.Entry) sim.Snapshot {
	var snapshot sim.Snapshot
	if i := slices.IndexFunc(entry.Rollouts, func(s sim.Snapshot) bool { return s.Rollout == t.rollout }); i >= 0 {
		snapshot = entry.Rollouts[i]
	}
	versions := make([]sim.Version, len(t.versions))
	for _, version := range snapshot.Versions {
		versions[slices.Index(t.versions, version.Name)] = version
	}
	snapshot.Versions = versions
	return snapshot
}

func seconds(d time.Duration) string {
	return strconv.FormatFloat(d.Round(100*time.Millisecond).Seconds(), 'f', -1, 64) + "s"
}
