// Command trafficshift explains, simulates and checks Rollouts
// from files. It never contacts a cluster.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/internal/printable"
)

const (
	exitFine       = 0
	exitFinding    = 1
	exitUnusable   = 2
	exitUnfinished = 3
)

// gcPercent suits simulations, which make much garbage and keep little. Near memoryLimit
// garbage is collected sooner, as a large input keeps much.
const gcPercent, memoryLimit = 400, 1500 << 20

// These end a command that has printed its report.
var (
	errFinding    = errors.New("found something wrong")
	errUnfinished = errors.New("could not finish")
)

func findingIf(wrong bool) error {
	if wrong {
		return errFinding
	}
	return nil
}

func main() {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), memoryLimit))
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "trafficshift",
		Short: "Explain, simulate and check Rollouts, from files alone",
		Long: `Explain, simulate and check Rollouts, from files alone.

Exit codes: 0 fine, 1 a finding or a failed scenario, 2 unusable input,
3 a check that could not try every single fault.`,
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true,
		CompletionOptions:  cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.AddCommand(planCommand(), simulateCommand(), checkCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitFine
	case errors.Is(err, errFinding):
		return exitFinding
	case errors.Is(err, errUnfinished):
		return exitUnfinished
	default:
		fmt.Fprintln(stderr, "trafficshift:", printable.Line(err.Error()))
		return exitUnusable
	}
}
