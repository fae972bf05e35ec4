package play

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

const probeAddress = "127.0.0.1:15081"

// operator is the process of examples/operator.
type operator struct {
	*cluster.Process
	cluster *cluster.Cluster
	flags   []string
}

func startOperator(ctx context.Context, c *cluster.Cluster, settings scenario.Settings, flags []string) (*operator, error) {
	settle, _ := settings.Settles()
	o := &operator{cluster: c, flags: append(flags, "--settle", settle.String(), "--health-probe-bind-address", probeAddress)}
	if err := o.start(); err != nil {
		return nil, err
	}
	return o, o.AwaitReady(ctx, "http://"+probeAddress+"/readyz")
}

func (o *operator) start() (err error) {
	o.Process, err = o.cluster.Run(filepath.Join(o.cluster.Tools, "operator"), nil, o.flags...)
	return err
}

func (o *operator) restart(ctx context.Context, signal os.Signal) error {
	if err := o.Stop(ctx, signal); err != nil {
		return err
	}
	return o.start()
}

// write is a write that the operator has logged.
type write struct {
	at time.Time
	patch.Write
}

var wrote = regexp.MustCompile(`(?m)^time=(\S+) .*\bmsg=wrote .*\bverb=(\w+) target="(\w+) (?:(\S+)/)?(\S+)" reason=(".*"|\S*)$`)

// writesIn reads the operator's log.
func writesIn(log string) ([]write, error) {
	var writes []write
	for _, m := range wrote.FindAllStringSubmatch(log, -1) {
		at, err := time.Parse(time.RFC3339, m[1])
		reason := m[6]
		if err == nil && strings.HasPrefix(reason, `"`) {
			reason, err = strconv.Unquote(reason)
		}
		if err != nil {
			return nil, err
		}
		writes = append(writes, write{at, patch.Write{Verb: patch.Verb(m[2]), Target: patch.Ref{Kind: m[3], Namespace: m[4], Name: m[5]}, Reason: reason}})
	}
	return writes, nil
}
