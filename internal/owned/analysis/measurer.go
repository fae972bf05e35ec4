package analysis

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/traffic"
)

// Measurer describes a controller that measures the AnalysisRuns which its plans create.
type Measurer struct {
	// InstanceIDs are the values of [v1alpha1.InstanceIDLabel] whose runs it measures.
	// A run with another, which nobody measures, is replaced.
	InstanceIDs []string
	// Providers are the names of those that it has. A metric with another is
	// refused before the update starts.
	Providers []string
	// LacksSigV4 refuses Prometheus's authentication.sigv4 likewise.
	LacksSigV4 bool
}

// measures reports whether a run is the measurer's own. It may be nil, and then has none.
func (m *Measurer) measures(run *v1alpha1.AnalysisRun) bool {
	return m != nil && slices.Contains(m.InstanceIDs, run.Labels[v1alpha1.InstanceIDLabel])
}

// refuse returns why the measurer cannot measure one of some metrics, or nil.
func (m *Measurer) refuse(spec *v1alpha1.AnalysisRunSpec) *traffic.Problem {
	const otherwise = ", or leave analyses to another controller with --analyses=none"
	if m == nil {
		return nil
	}
	for _, raw := range spec.Metrics {
		var metric struct {
			Name     string
			Provider map[string]struct {
				Authentication struct {
					SigV4 struct{ Region, Profile, RoleARN string }
				}
			}
		}
		_ = json.Unmarshal(raw.Raw, &metric) // It keeps what does decode.
		for name, provider := range metric.Provider {
			switch sigv4 := provider.Authentication.SigV4; {
			case len(metric.Provider) > 1:
			case !slices.Contains(m.Providers, name):
				return &traffic.Problem{
					Detail: fmt.Sprintf("the metric %.80q needs the provider %.80q, which this controller lacks", metric.Name, name),
					Fix:    "use one of " + strings.Join(slices.Sorted(slices.Values(m.Providers)), ", ") + ", add the provider to the controller" + otherwise,
				}
			case m.LacksSigV4 && name == "prometheus" && sigv4.Region+sigv4.Profile+sigv4.RoleARN != "":
				return &traffic.Problem{
					Detail: fmt.Sprintf("the metric %.80q needs authentication.sigv4, which this controller lacks", metric.Name),
					Fix:    "use a signing proxy, give the controller a signer" + otherwise,
				}
			}
		}
	}
	return nil
}

// Attention says whether a run is being measured.
type Attention struct {
	// Abandoned says that nobody measures it, and Replace that a new run would be measured.
	Abandoned, Replace bool
	// CheckAt, if set, is when that may change with no change to the run.
	CheckAt time.Time
}

// Attention examines a run, which may be nil.
func (r Runs) Attention(run *v1alpha1.AnalysisRun, now time.Time) Attention {
	// With no measurer of ours, a run that has not been started shows as Pending, which says as much.
	if run == nil || r.Measurer.measures(run) || r.Measurer == nil && run.Status.StartedAt == nil {
		return Attention{}
	}
	if at := AbandonedAt(run); at.IsZero() || now.Before(at) {
		return Attention{CheckAt: at}
	}
	return Attention{Abandoned: true, Replace: r.Measurer != nil}
}

// Awaited ends a message about a run that has no verdict, with what would end the wait.
func (r Runs) Awaited(run *v1alpha1.AnalysisRun, now time.Time) string {
	switch {
	case r.Attention(run, now).Abandoned:
		return ", and no controller measures it; continues when one does"
	case run != nil && r.Measurer != nil && !r.Measurer.measures(run):
		return ", and is another controller's; continues when that measures it, or with a run of ours once it is deleted"
	}
	return "; continues when the controller that takes its measurements has a result"
}
