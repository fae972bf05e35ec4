// Package play takes a script's steps in a real cluster while requests flow, and
// reports what became of the requests.
package play

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/e2e/internal/kubelet"
	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/e2e/internal/script"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Proxy is a real data plane.
type Proxy interface {
	// Connect returns what sends a request through the proxy, until the context ends.
	Connect(ctx context.Context, manifests object.World, request dataplane.Request) (load.Sender, error)
	// Validates reports whether the proxy has rules for objects of a kind.
	Validates(kind string) bool
	// Validate returns the proxy's reason to refuse an object, or "".
	Validate(ctx context.Context, o *object.Object) (refusal string, err error)
}

// ControlPlane is a [Proxy] whose proxies go on without it.
type ControlPlane interface {
	// Flags returns those that the operator needs to ask it for signs.
	Flags() []string
	// Freeze stops it for a time, and returns at once.
	Freeze(length time.Duration) error
}

// player is a run in progress.
type player struct {
	*script.Script
	cluster  *cluster.Cluster
	kubelet  *kubelet.Kubelet
	operator *operator
	// mesh is nil if the proxy is its own control plane.
	mesh    ControlPlane
	streams []*load.Stream
	// users is nil unless they are sticky.
	users  *load.Stream
	record record
}

// record is what happened in a run.
type record struct {
	start, end time.Time
	steps      []event
	// faults are those that were found along the way.
	faults  []fault
	rests   []rest
	writes  []write
	moments []cluster.Moment
	// samples are by request.
	samples   []load.Samples
	validated int

	users      load.Samples
	usersRests []usersRest
	setbacks   []time.Time
}

type event struct {
	at   time.Time
	text string
}

type fault struct {
	event
	rule string
}

// Run starts the operator and plays a script. An error means that the script
// could not be played; a failed request is in the report.
func Run(ctx context.Context, s *script.Script, c *cluster.Cluster, k *kubelet.Kubelet, proxy Proxy) (*Report, error) {
	p := &player{Script: s, cluster: c, kubelet: k}
	if err := p.start(ctx, proxy); err != nil {
		return nil, err
	}
	for _, step := range s.Steps {
		p.record.steps = append(p.record.steps, event{time.Now(), step.String()})
		p.noteSetback(step.Step)
		err := p.take(ctx, step.Step)
		if err == nil && step.Rest != nil {
			err = p.measure(ctx, step.Rest)
		}
		if stuck, ok := errors.AsType[stuckError](err); ok {
			p.record.faults = append(p.record.faults, fault{event{time.Now(), string(stuck)}, "stuck"})
			break
		} else if err != nil {
			return nil, fmt.Errorf("%.60s: %w", step.Step, err)
		}
	}
	if err := p.stop(); err != nil {
		return nil, err
	}
	if err := p.validate(ctx, proxy); err != nil {
		return nil, err
	}
	return newReport(s, &p.record), nil
}

func (p *player) start(ctx context.Context, proxy Proxy) (err error) {
	for _, o := range p.Manifests {
		if o.Namespace != "" {
			err = errors.Join(err, p.cluster.AddNamespace(ctx, o.Namespace))
		}
	}
	if err != nil {
		return err
	}
	var flags []string
	if p.mesh, _ = proxy.(ControlPlane); p.mesh != nil {
		flags = p.mesh.Flags()
	}
	if p.Scenario.AnyInstance {
		flags = append(flags, "--instance-id", p.Manifests.Get(p.Scenario.Rollouts()[0]).Meta.Labels[v1alpha1.InstanceIDLabel])
	}
	if p.operator, err = startOperator(ctx, p.cluster, p.Scenario.Settings, flags); err != nil {
		return err
	}
	p.record.start = time.Now()
	for i, request := range p.Requests {
		send, err := proxy.Connect(ctx, p.Manifests, request)
		if err != nil {
			return err
		}
		p.streams = append(p.streams, load.Start(ctx, send))
		if all := usersOf(dataplane.StrategyOf(p.Manifests.Get(p.Scenario.Rollouts()[0]))); i == 0 && all != nil {
			p.users = load.Start(ctx, send, all...)
		}
	}
	return nil
}

func (p *player) stop() error {
	for _, stream := range p.streams {
		p.record.samples = append(p.record.samples, stream.Stop())
	}
	if p.users != nil {
		p.record.users = p.users.Stop()
	}
	p.record.end, p.record.moments = time.Now(), p.cluster.History.Moments()
	log, err := os.ReadFile(p.operator.Log)
	if err != nil {
		return err
	}
	p.record.writes, err = writesIn(string(log))
	return errors.Join(err, p.cluster.History.Err())
}

// validate shows the proxy every version that its objects have had.
func (p *player) validate(ctx context.Context, proxy Proxy) error {
	for _, m := range p.record.moments {
		o := m.World.Get(m.Changed)
		if o == nil || !proxy.Validates(o.Kind) {
			continue
		}
		refusal, err := proxy.Validate(ctx, o)
		if err != nil {
			return err
		}
		if p.record.validated++; refusal != "" {
			p.record.faults = append(p.record.faults, fault{event{m.At, o.String() + ": " + refusal}, "invalid"})
		}
	}
	return nil
}
