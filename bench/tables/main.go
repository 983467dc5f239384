// Tables compares the command's default model with gradient boosting on a folder of
// tables, and prints Markdown.
//
// From the repository's root:
//
//	go run ./bench/tables [-data DIR] [-paper DIR] [-python PATH] [-sections LIST]
//
// The -data folder has NAME.csv for each table, with the target last, and sets.tsv, whose
// first two columns are the names and "classify" or "regress". Every third row is a test
// row. Without it, two tables come from testdata. The Python needs pandas, scikit-learn and
// the peers.
//
// The sections are:
//
//	error    error, CPU time and size against LightGBM's and CatBoost's defaults
//	row      the time for one row, against github.com/dmitryikh/leaves
//	counts   deviance against LightGBM's, on tables for which sets.tsv has a "power", and maybe an "exposure"
//	quantiles  pinball loss against LightGBM's, and the share of rows below
//	monotone  error against LightGBM's with the same constraints, on the regression tables of -monotone
//	later    error and intervals on the last 364 days of each table that starts with ISO dates,
//	         against the RMSE in the column "lightgbm" of sets.tsv
//	text     error against that column too, and CPU time, with and without texts and codes
//	scaling  two cores against one, the serial share of a trace, and all rows against a tenth
//	stream   error and peak memory on a generated file, streamed and in memory
//	sparse   accuracy, CPU time and peak memory on sparse files
//	memory   peak memory against the plan, over wide, many-category, kernel and streamed fits
//	drift    what elm drift flags on the test rows, as they are and with faults
//	paper    accuracy on the folder's pairs of NAME.train.csv and NAME.test.csv
//	constants  a search for the constants of training, from their defaults
//
// Only the first five need Python.
package main

import (
	"errors"
	"flag"
	"io"
	"os"

	"github.com/golearnelm/elm/bench/experiment"
)

func main() { experiment.Main(run) }

// A bench is one run of the command.
type bench struct {
	w io.Writer
	// dir holds the split tables and the models.
	dir    string
	elm    command
	python boosting
	tables []table

	peers, budgets experiment.List
	directions     experiment.List
	seeds, rows    int
	rounds         int
	paper          string
	svm            string
}

func run(args []string, w io.Writer) (err error) {
	b := &bench{w: w, peers: experiment.List{"lightgbm", "catboost"}, budgets: experiment.List{"32"}, directions: experiment.List{"quakes:stations"}}
	sections := experiment.Sections{
		{Name: "error", Run: b.errors},
		{Name: "later", Run: b.later},
		{Name: "text", Run: b.text},
		{Name: "row", Run: b.row},
		{Name: "counts", Run: b.counts},
		{Name: "quantiles", Run: b.quantiles},
		{Name: "monotone", Run: b.monotone},
		{Name: "scaling", Run: b.scaling},
		{Name: "stream", Run: b.stream},
		{Name: "sparse", Run: b.sparse},
		{Name: "memory", Run: b.memory},
		{Name: "drift", Run: b.drift},
		{Name: "paper", Run: b.accuracy},
		{Name: "constants", Run: b.constants},
	}
	chosen := sections.Names()
	var sets experiment.List

	flags := flag.NewFlagSet("tables", flag.ContinueOnError)
	data := flags.String("data", "", "`directory` of the tables (default: two in testdata)")
	flags.Var(&sets, "sets", "`list` of tables (default all)")
	flags.Var(&chosen, "sections", "`list` of sections to run")
	flags.Var(&b.peers, "peers", "`list` of peers; the first is the yardstick")
	flags.Var(&b.budgets, "max-neurons", "`list` of neuron budgets to try beside the default; empty for none")
	flags.Var(&b.directions, "monotone", "`list` of TABLE:COLUMN:-COLUMN..., with a minus for a decreasing column")
	flags.StringVar(&b.paper, "paper", "testdata", "`directory` for the section paper")
	flags.StringVar(&b.svm, "svm", "testdata", "`directory` of pairs of NAME.train.svm and NAME.test.svm, for the section sparse")
	flags.StringVar(&b.python.path, "python", "python3", "`path` of a Python with the peers")
	flags.StringVar(&b.elm.path, "elm", "", "`path` of the command (default: build ./cmd/elm)")
	flags.IntVar(&b.rounds, "rounds", 1, "rounds of the section constants, each of which fits every table twice; a search takes some hundreds")
	flags.IntVar(&b.seeds, "seeds", 3, "fits of each table")
	flags.IntVar(&b.rows, "rows", 3_000_000, "rows of the generated file; scaling takes a thirtieth")
	if err := experiment.Parse(flags, args); err != nil {
		return err
	}
	if b.seeds < 1 || b.rows < 1000 {
		return errors.New("-seeds must be positive, and -rows at least 1000")
	}

	b.dir, err = os.MkdirTemp("", "tables")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	defer b.python.close()
	if err := b.elm.build(b.dir); err != nil {
		return err
	}
	b.tables, err = splitTables(*data, sets, b.dir)
	if err != nil {
		return err
	}
	return sections.Run(chosen)
}
