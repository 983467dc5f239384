// Bench times this library against NumPy and SciPy on OpenBLAS, against ONNX
// Runtime, against golearn's own classifiers and against itself, and prints Markdown tables.
//
// From the repository's root:
//
//	go run ./bench [-data DIR] [-python PATH] [-sections LIST] [-reps N]
//
// DIR has NAME.train.csv and NAME.test.csv for satimage, usps, magic, codrna,
// segment and iris, and their settings in reference.tsv; see examples/paper.
// Without it, satimage and iris come from testdata. The Python needs NumPy,
// SciPy and threadpoolctl.
//
// The sections are:
//
//	fit      ridge ELM against NumPy, and GR-ELM against ridge ELM
//	predict  the test rows, against NumPy
//	row      one row at a time, against NumPy
//	lstsq    Moore-Penrose against scipy.linalg.lstsq
//	blas     SYRK, GEMM and Cholesky against OpenBLAS
//	single   single precision: its fit against NumPy's in both, and its labels
//	onnx     single precision on the test rows, against ONNX Runtime
//	cores    all cores against one
//	tuning   self-tuning fits against fixed ones
//	grid     the paper's grid search against separate fits
//	golearn  golearn's random forest and nearest neighbours, which need cgo
//
// Only the first seven need Python, and only onnx needs onnx and onnxruntime in it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/shim/lapack"
)

func main() { experiment.Main(run) }

// A bench is one run of the command.
type bench struct {
	corpus
	referee
	w       io.Writer
	python  baseline
	neurons int
	peak    float64 // FLOP/s of all cores
}

func run(args []string, w io.Writer) error {
	b := &bench{w: w, python: baseline{log: w}}
	defer b.python.close()
	sections := experiment.Sections{
		{Name: "fit", Run: b.fit},
		{Name: "predict", Run: b.predict},
		{Name: "row", Run: b.row},
		{Name: "lstsq", Run: b.lstsq},
		{Name: "blas", Run: b.blas},
		{Name: "single", Run: b.single},
		{Name: "onnx", Run: b.onnx},
		{Name: "cores", Run: b.cores},
		{Name: "tuning", Run: b.tuning},
		{Name: "grid", Run: b.grid},
		{Name: "golearn", Run: b.golearn},
	}
	chosen := sections.Names()
	var sets experiment.List

	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	dir := flags.String("data", "", "`directory` of the data sets (default: those in testdata)")
	flags.Var(&sets, "sets", "`list` of sets with numeric features (default satimage,usps,magic,codrna with -data)")
	flags.Var(&chosen, "sections", "`list` of sections to run")
	flags.StringVar(&b.python.path, "python", "python3", "`path` of a Python with NumPy, SciPy and threadpoolctl")
	flags.IntVar(&b.neurons, "neurons", 1000, "size of the hidden layer")
	flags.IntVar(&b.reps, "reps", 5, "turns for each side of a comparison")
	flags.DurationVar(&b.limit, "limit", 6*time.Second, "time after which a comparison starts no more turns")
	flags.DurationVar(&b.pause, "pause", 150*time.Millisecond, "rest before each turn, for idle threads to stop spinning")
	if err := experiment.Parse(flags, args); err != nil {
		return err
	}
	if b.reps < 1 || b.neurons < 1 {
		return errors.New("-reps and -neurons must be positive")
	}
	if err := b.load(*dir, sets); err != nil {
		return err
	}

	cores := runtime.GOMAXPROCS(0)
	b.peak = kernel.PeakFLOPS() * float64(cores)
	fmt.Fprintf(w, "# Benchmarks\n\n%s, %d cores, %s. Back end: %s. FMA peak: %.0f GFLOP/s (one core's, times %d).\n",
		processor(), cores, runtime.Version(), lapack.Backend(), b.peak/1e9, cores)
	fmt.Fprintf(w, "\nLayers have %d neurons. A time is the median of %d turns, or of as many as start within %v.\n",
		b.neurons, b.reps, b.limit)
	return sections.Run(chosen)
}

// ridge returns a ridge ELM at a set's fixed settings.
func (b *bench) ridge(s experiment.Set) *golearnelm.ELM {
	e := s.ELM()
	e.Neurons = b.neurons
	return e
}

// pruned returns a GR-ELM at a set's fixed settings.
func (b *bench) pruned(s experiment.Set) *golearnelm.GRELM {
	e := s.GRELM()
	e.Neurons = b.neurons
	return e
}

// share returns the percentage of the peak that so many operations in so many
// seconds reach.
func (b *bench) share(flops, seconds float64) float64 { return 100 * flops / seconds / b.peak }

// processor names the CPU, or only its architecture where /proc does not tell.
func processor() string {
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		return runtime.GOARCH
	}
	for line := range strings.Lines(string(info)) {
		if key, name, ok := strings.Cut(line, ":"); ok && strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(name)
		}
	}
	return runtime.GOARCH
}
