package rollouttest

import (
	"errors"
	"fmt"
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// Cluster is a simulated cluster for table tests. It implements [patch.Cluster], and
// judges every write that it is sent as a controller's. Its time passes only when it is told to. It is
// not safe for concurrent use.
type Cluster struct {
	patch.Cluster
	scenario *scenario.Scenario
	run      *sim.Run
	// told counts the violations that [Cluster.Err] has returned.
	told int
}

// NewCluster returns a cluster in which the manifests have just been applied. No
// controller has seen them yet.
func NewCluster(manifests []byte, options Options) (*Cluster, error) {
	s, err := read(manifests, options)
	if err != nil {
		return nil, err
	}
	s.ProxyLag = scenario.Duration(s.LongestSettle())
	run, err := sim.Start(s, sim.LibraryWith(s.Providers...))
	if err != nil {
		return nil, err
	}
	return &Cluster{Cluster: run.Cluster(), scenario: s, run: run}, run.Do(scenario.Step{Apply: scenario.All})
}

// Play takes some steps of a scenario's script, such as "setImage: web:v2" or
// "await: {phase: Paused}", and returns [Cluster.Err]. In those that take time, a
// controller runs: that of [Options], or else the library's.
func (c *Cluster) Play(steps ...string) error {
	for _, text := range steps {
		step, err := c.scenario.ParseStep(text)
		if err == nil {
			err = c.run.Do(step)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", text, err)
		}
	}
	return c.Err()
}

// Advance lets time pass, in which pods start and no controller runs.
func (c *Cluster) Advance(d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("cannot advance by %s; give a time that is not negative", d)
	}
	return c.run.Advance(d)
}

// User returns a client for commands such as [rollout.Promote]. Its writes count as a
// user's, and are not judged.
func (c *Cluster) User() patch.Client { return c.run.UserClient() }

// Err returns the violations since it was last called, each of which wraps [ErrViolation].
func (c *Cluster) Err() error {
	var errs []error
	for _, v := range c.run.Violations()[c.told:] {
		errs = append(errs, describe(v))
	}
	c.told += len(errs)
	return errors.Join(errs...)
}

// Shares returns the percentage of a Rollout's requests that each image gets. Those
// that reach no pod are under "". The name is the Rollout's, or "namespace/name".
func (c *Cluster) Shares(name string) (map[string]float64, error) {
	i := c.scenario.Subject(scenario.Step{Rollout: name})
	if i < 0 {
		return nil, fmt.Errorf("there is no Rollout %q among the manifests", name)
	}
	seen := sim.SnapshotOf(c.run.App(i), dataplane.ViewOf(c.run.World()))
	shares := map[string]float64{"": seen.Unserved}
	for _, version := range seen.Versions {
		shares[version.Image] += version.Share
	}
	for image, share := range shares {
		// Sums of fractions must compare equal to 25.
		if shares[image] = math.Round(share*1e6) / 1e6; shares[image] == 0 {
			delete(shares, image)
		}
	}
	return shares, nil
}

// Objects returns every object, ordered by kind, namespace and name. They must not be modified.
func (c *Cluster) Objects() []metav1.Object {
	objects := make([]metav1.Object, len(c.run.World()))
	for i, o := range c.run.World() {
		objects[i] = o.Value()
	}
	return objects
}
