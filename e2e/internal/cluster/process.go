package cluster

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Process is a running program.
type Process struct {
	// Log is the file that takes the program's output.
	Log string

	command *exec.Cmd
	ended   chan struct{}
}

// Run starts a program with a --kubeconfig for the cluster, after the other arguments.
func (c *Cluster) Run(program string, env []string, args ...string) (*Process, error) {
	return c.start(program, env, slices.Concat(args, []string{"--kubeconfig", c.kubeconfig}))
}

// RunByEnvironment starts a program that finds the cluster by KUBECONFIG.
func (c *Cluster) RunByEnvironment(program string, args ...string) (*Process, error) {
	return c.start(program, []string{"KUBECONFIG=" + c.kubeconfig}, args)
}

func (c *Cluster) start(program string, env, args []string) (*Process, error) {
	output, err := c.logOf(filepath.Base(program))
	if err != nil {
		return nil, err
	}
	command := exec.Command(program, args...)
	command.Dir, command.Env = os.TempDir(), append(os.Environ(), env...)
	command.Stdout, command.Stderr = output, output
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &Process{Log: output.Name(), command: command, ended: make(chan struct{})}
	go func() {
		_ = command.Wait() // ProcessState has the outcome.
		close(p.ended)
	}()
	return p, nil
}

// logOf returns a program's log, which a restart of the program continues.
func (c *Cluster) logOf(name string) (_ *os.File, err error) {
	if c.logs[name] == nil {
		c.logs[name], err = os.Create(filepath.Join(c.Out, name+".log"))
	}
	return c.logs[name], err
}

// AwaitReady waits until the program's readiness probe passes.
func (p *Process) AwaitReady(ctx context.Context, url string) error {
	probe := http.Client{Timeout: 5 * time.Second}
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, startTimeout, true, func(context.Context) (bool, error) {
		select {
		case <-p.ended:
			return false, fmt.Errorf("it ended with %s", p.command.ProcessState)
		default:
		}
		response, err := probe.Get(url)
		if err != nil {
			return false, nil // It does not listen yet.
		}
		return response.StatusCode == http.StatusOK, response.Body.Close()
	})
	if err != nil {
		return fmt.Errorf("%s did not get ready: %w; see %s", filepath.Base(p.command.Path), err, p.Log)
	}
	return nil
}

// Stop sends a signal, and waits for the program to end.
func (p *Process) Stop(ctx context.Context, signal os.Signal) error {
	if err := p.command.Process.Signal(signal); err != nil {
		return fmt.Errorf("stop %s: %w; see %s", filepath.Base(p.command.Path), err, p.Log)
	}
	select {
	case <-p.ended:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Freeze suspends the program for a time, and returns at once.
func (p *Process) Freeze(length time.Duration) error {
	time.AfterFunc(length, func() { _ = p.command.Process.Signal(syscall.SIGCONT) }) // It may have ended.
	return p.command.Process.Signal(syscall.SIGSTOP)
}
