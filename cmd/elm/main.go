// Command elm trains extreme learning machines on tables: CSV, Parquet, JSON lines, workbooks, ARFF and LIBSVM,
// and predicts with them.
//
//	elm describe DATA
//	elm train DATA --out MODEL
//	elm update STATISTICS DATA --out MODEL
//	elm eval MODEL DATA
//	elm predict MODEL DATA
//	elm cv DATA
//	elm importance MODEL DATA
//	elm inspect MODEL
//	elm export MODEL --onnx FILE
//
// Run elm help COMMAND for the flags of a command.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// The exit codes other than success.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitDrift       = 3
	exitInterrupted = 130
)

// grace is how long an interrupted command has to stop by itself. Some steps,
// such as a large factorisation or a write to a full pipe, do not look up.
const grace = 500 * time.Millisecond

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	a := newApp(os.Stdout, os.Stderr)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		a.saving.Lock()
		os.Exit(a.fail(ctx.Err()))
	})
	os.Exit(a.run(ctx, os.Args[1:]))
}

// An app is one run of the command.
type app struct {
	out, err io.Writer
	progress *progress
	json     bool
	rank     int        // in an MPI job
	notes    []string   // all the notes so far
	saving   sync.Mutex // held while a temporary file exists
}

func newApp(out, err io.Writer) *app {
	return &app{out: out, err: err, progress: newProgress(err), notes: []string{}}
}

// run carries out a command line, and returns the exit code.
func (a *app) run(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use:   "elm",
		Short: "Train extreme learning machines on CSV, ARFF and LIBSVM files",
		Example: `  elm train credit.csv --out credit.elm
  elm predict credit.elm new.csv > predictions.csv`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = info.Main.Version
	}
	root.AddCommand(a.describeCommand(), a.trainCommand(), a.updateCommand(), a.evalCommand(), a.predictCommand(), a.cvCommand(),
		a.importanceCommand(), a.driftCommand(), a.inspectCommand(), a.exportCommand())
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(a.out)
	root.SetErr(a.err)
	began := false
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		began = true
		paceCommand(cmd)
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !began { // cobra has refused the command line
		lines := strings.Join(strings.Fields(err.Error()), " ")
		err = usagef("%s (see %s --help)", lines, cmd.CommandPath())
	}
	return a.fail(err)
}

// fail reports an error, and returns its exit code.
func (a *app) fail(err error) int {
	a.progress.clear()
	fmt.Fprintln(a.err, "elm:", explain(err))
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	if _, ok := errors.AsType[usageError](err); ok {
		return exitUsage
	}
	if _, ok := errors.AsType[driftError](err); ok {
		return exitDrift
	}
	return exitFailure
}

// note tells the user something that is not the result.
func (a *app) note(format string, args ...any) {
	text := printable(fmt.Sprintf(format, args...))
	if a.rank > 0 {
		text = fmt.Sprintf("rank %d: %s", a.rank, text)
	}
	a.notes = append(a.notes, text)
	a.progress.clear()
	fmt.Fprintln(a.err, "note:", text)
}

// A usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// operands requires an argument for each name.
func operands(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		repeats := len(names) > 0 && strings.HasSuffix(names[len(names)-1], "...")
		if len(args) < len(names) || len(args) > len(names) && !repeats {
			return fmt.Errorf("%s takes %s, but got %s", cmd.Name(), strings.TrimSuffix(strings.Join(names, " and "), "..."), count(len(args), "argument"))
		}
		return nil
	}
}

// newCommand returns a command that takes the operands in its use line.
func newCommand(use, short string, run func(ctx context.Context, args []string) error) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: operands(strings.Fields(use)[1:]...),
		RunE: func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args) },
	}
	cmd.Flags().SortFlags = false
	cmd.SetUsageFunc(writeUsage)
	return cmd
}
