// Package scenario reads and writes scenario files: a script, and the manifests
// that it is played on. docs/scenarios.md describes the format.
package scenario

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/internal/jsonpath"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Scenario is a valid scenario.
type Scenario struct {
	Settings
	Plugged
	Script    []Step
	Manifests []Manifest
}

// Settings hold for a whole scenario.
type Settings struct {
	About  string               `json:"about,omitzero"`
	Images map[string]Behaviour `json:"images,omitzero"`
	// Settle and ALBSettle are the planner's settle times. Use [Settings.Settles].
	Settle    *Duration `json:"settle,omitzero"`
	ALBSettle *Duration `json:"albSettle,omitzero"`
	// ProxyLag is how long proxies may take to learn of a change.
	ProxyLag Duration `json:"proxyLag,omitzero"`
	// Signs, if set, is a source of signs that the controller has.
	Signs *Signs `json:"signs,omitzero"`
	// Plugins are the step plugins that the controller has, by name.
	Plugins map[string]Plugin `json:"plugins,omitzero"`
	// PassOtherGates turns true the readiness gates that are not an ALB's.
	PassOtherGates bool `json:"passOtherGates,omitzero"`
	// AnyInstance makes the controller whichever instance an object is labelled
	// for. Otherwise it leaves labelled objects alone.
	AnyInstance bool `json:"anyInstance,omitzero"`
}

// Signs is how a source of signs answers. It says "not yet" while the control
// plane is frozen, and for After from when a change was first seen.
type Signs struct {
	Say   Say      `json:"say"`
	After Duration `json:"after,omitzero"`
}

// Say is what a source says in the end.
type Say string

// The values of Say.
const (
	// SayArrived goes on with "not yet" until no proxy lags.
	SayArrived Say = "arrived"
	// SayQueued is the same, but for Services and pods, which reach a proxy before any later route.
	SayQueued Say = "queued"
	// SayNothing leaves the rest to the settle time.
	SayNothing Say = "nothing"
)

// Plugin is how a step plugin answers.
type Plugin struct {
	// After is for how long it says "not yet".
	After Duration `json:"after,omitzero"`
	Fails bool     `json:"fails,omitzero"`
}

// Plugged is a router, a kind and a controller that a test may bring along. A file can give none.
type Plugged struct {
	OwnKind *object.OwnKind
	// Reconcile, if set, is called in place of the planner, for each of [Scenario.Rollouts].
	Reconcile func(context.Context, patch.Cluster, patch.Ref) (requeueAfter time.Duration, err error)

	Providers []router.Provider
	Proxy     *object.Proxy
}

// RoutingKinds returns the kinds of routers and lanes.
func (p Plugged) RoutingKinds() []string {
	if p.Proxy == nil {
		return object.RoutingKinds
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(object.RoutingKinds, p.Proxy.Kinds))))
}

// Behaviour is how the pods of an image start.
type Behaviour struct {
	ReadyAfter *Duration `json:"readyAfter,omitzero"`
	Never      bool      `json:"never,omitzero"`
	AtMost     *int      `json:"atMost,omitzero"`
	// ForGood keeps a finish step from letting the pods recover.
	ForGood bool `json:"forGood,omitzero"`
}

// Step has one field set, and perhaps Rollout or Cascade beside it.
type Step struct {
	Apply    Selection            `json:"apply,omitzero"`
	Replace  Selection            `json:"replace,omitzero"`
	Delete   Selection            `json:"delete,omitzero"`
	Patch    *Patch               `json:"patch,omitzero"`
	SetImage string               `json:"setImage,omitzero"`
	Scale    *int                 `json:"scale,omitzero"`
	Do       string               `json:"do,omitzero"`
	Images   map[string]Behaviour `json:"images,omitzero"`
	Analysis string               `json:"analysis,omitzero"`
	Crash    bool                 `json:"crash,omitzero"`
	Handover bool                 `json:"handover,omitzero"`
	Lag      map[string]Duration  `json:"lag,omitzero"`
	Stall    map[string]Duration  `json:"stall,omitzero"`
	Freeze   Duration             `json:"freeze,omitzero"`
	Refuse   map[string]int       `json:"refuse,omitzero"`
	Deny     []string             `json:"deny,omitzero"`
	Churn    map[string]Duration  `json:"churn,omitzero"`
	PutBack  Selection            `json:"putBack,omitzero"`
	When     *When                `json:"when,omitzero"`
	Cut      int                  `json:"cut,omitzero"`
	Limit    map[string]float64   `json:"limit,omitzero"`
	Keep     []Kept               `json:"keep,omitzero"`
	Wait     *Duration            `json:"wait,omitzero"`
	Run      int                  `json:"run,omitzero"`
	Await    *Await               `json:"await,omitzero"`
	Hold     *Hold                `json:"hold,omitzero"`
	Finish   bool                 `json:"finish,omitzero"`

	// Rollout says which of several the step is about: "name" or "namespace/name".
	Rollout string `json:"rollout,omitzero"`
	// Cascade says what a Delete does to the objects' dependents.
	Cascade Cascade `json:"cascade,omitzero"`
}

// Cascade is a value of kubectl delete --cascade.
type Cascade string

// The values of Cascade. With none, an object's finalizers decide, and else it is Background.
const (
	Background Cascade = "background"
	Foreground Cascade = "foreground"
	Orphan     Cascade = "orphan"
)

// IsRequest reports whether the step is a user's requests to the API server.
func (s Step) IsRequest() bool {
	return s.Apply != nil || s.Replace != nil || s.Delete != nil || s.Patch != nil || s.SetImage != "" || s.Scale != nil || s.Do != ""
}

// The values of Step.Do.
const (
	Promote     = "promote"
	PromoteFull = "promoteFull"
	Abort       = "abort"
	Retry       = "retry"
	Pause       = "pause"
	Resume      = "resume"
	Restart     = "restart"
)

// Ref is "Kind/name" or "Kind/namespace/name".
type Ref string

// Selection is a list of objects, or [All].
type Selection []Ref

// All selects every manifest.
var All = Selection{"all"}

func (s Selection) isAll() bool { return len(s) == 1 && s[0] == All[0] }

// UnmarshalJSON reads a list or the word all.
func (s *Selection) UnmarshalJSON(data []byte) error {
	if string(data) == `"all"` {
		*s = All
	} else if json.Unmarshal(data, (*[]Ref)(s)) != nil {
		return fmt.Errorf("found %s; write all, or a list such as [Service/web]", data)
	}
	return nil
}

// MarshalJSON writes what UnmarshalJSON reads.
func (s Selection) MarshalJSON() ([]byte, error) {
	if s.isAll() {
		return []byte(`"all"`), nil
	}
	return json.Marshal([]Ref(s))
}

// Patch is a user's edit, with either Merge or JSON.
type Patch struct {
	Object Ref                        `json:"object"`
	Merge  map[string]json.RawMessage `json:"merge,omitzero"`
	JSON   []map[string]any           `json:"json,omitzero"`
}

// Kept is a value that the controller must not change.
type Kept struct {
	Object Ref           `json:"object"`
	Path   jsonpath.Path `json:"path"`
}

// Await is a condition that must come to hold.
type Await struct {
	Condition
	Within Duration `json:"within,omitzero"`
}

// Hold is a condition that must hold all along.
type Hold struct {
	Condition
	For Duration `json:"for"`
}

// When is what a user will do, during a finish step, once a condition has held.
type When struct {
	Condition
	// After is how long the user takes to react.
	After Duration `json:"after,omitzero"`
	Then  []Step   `json:"then"`
}

// Condition holds when all its parts do.
type Condition struct {
	Phase string `json:"phase,omitzero"`
	Step  *int32 `json:"step,omitzero"`
	// Serves is an image of which the Rollout's own pods get some of its traffic.
	Serves string `json:"serves,omitzero"`
	// Analyzing asks for an AnalysisRun of the Rollout that awaits a verdict.
	Analyzing bool               `json:"analyzing,omitzero"`
	Request   Request            `json:"request,omitzero"`
	Share     map[string]float64 `json:"share,omitzero"`
	Mirror    map[string]float64 `json:"mirror,omitzero"`
	Pods      map[string]float64 `json:"pods,omitzero"`
	Policy    []Policy           `json:"policy,omitzero"`
	Field     []Field            `json:"field,omitzero"`
}

// Request is the request that Share, Mirror and Policy follow.
type Request struct {
	Via Ref `json:"via,omitzero"`
	dataplane.Request
}

// Policy is about the subset that carries a weight to an image.
type Policy struct {
	Image  string   `json:"image"`
	Weight *float64 `json:"weight,omitzero"`
	Expectation
}

// Field is about an object.
type Field struct {
	Object Ref `json:"object"`
	Expectation
}

// Expectation is about the values at a path.
type Expectation struct {
	Path    jsonpath.Path `json:"path"`
	Equals  any           `json:"equals,omitzero"`
	Absent  bool          `json:"absent,omitzero"`
	Matches string        `json:"matches,omitzero"`
}

// Duration is written like 3s.
type Duration time.Duration

const maxDuration = 1000 * time.Hour

// UnmarshalJSON reads a Go duration.
func (d *Duration) UnmarshalJSON(data []byte) error {
	parsed, err := time.ParseDuration(strings.Trim(string(data), `"`))
	if err != nil || parsed < 0 || parsed > maxDuration {
		return fmt.Errorf("found %s where a duration such as 3s belongs, from 0s to %.0fh", data, maxDuration.Hours())
	}
	*d = Duration(parsed)
	return nil
}

// MarshalText writes a Go duration.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// Manifest is an object as it is written in Git.
type Manifest struct {
	Key object.Key
	// Source is the file and document, for messages.
	Source string
	JSON   []byte
	// Held is false for a kind that the simulated cluster ignores.
	Held bool
}
