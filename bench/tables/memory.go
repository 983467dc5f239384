package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/golearnelm/elm/bench/experiment"
)

// A shape describes a generated file of classes, which its first features tell apart.
type shape struct {
	name                         string
	rows, numbers, classes       int
	texts, categories            int // categorical columns, and the values of each
	indexes, filled, spacedIndex int // of a LIBSVM file; the last multiplies each index
}

var (
	plain      = shape{name: "10,000 × 20", rows: 10000, numbers: 20, classes: 2}
	short      = shape{name: "4,000 × 20", rows: 4000, numbers: 20, classes: 2}
	long       = shape{name: "300,000 × 20", rows: 300000, numbers: 20, classes: 2}
	manyClass  = shape{name: "10,000 × 20, 200 classes", rows: 10000, numbers: 20, classes: 200}
	wide       = shape{name: "600 × 10,000", rows: 600, numbers: 10000, classes: 2}
	broad      = shape{name: "2,000 × 500", rows: 2000, numbers: 500, classes: 2}
	categories = shape{name: "20,000 × 10, 900 categories each", rows: 20000, numbers: 2, texts: 10, categories: 900, classes: 2}
	text       = shape{name: "20,000 × 50,000, 0.1% filled", rows: 20000, indexes: 50000, filled: 50, spacedIndex: 1, classes: 2}
	widest     = shape{name: "10,000 × 250,000, 0.02% filled", rows: 10000, indexes: 250000, filled: 50, spacedIndex: 1, classes: 2}
	hashed     = shape{name: "2,000 rows, 500 indexes up to 250,000", rows: 2000, indexes: 500, filled: 5, spacedIndex: 500, classes: 2}
)

// table generates the file, unless it is there.
func (s shape) table(dir string) (table, error) {
	t := table{task: "classify", train: filepath.Join(dir, s.name)}
	if _, err := os.Stat(t.train); err == nil {
		return t, nil
	}
	f, err := os.Create(t.train)
	if err != nil {
		return t, err
	}
	w, random := bufio.NewWriter(f), rand.New(rand.NewPCG(1, 0))
	for range s.rows {
		if s.indexes > 0 {
			s.writeSparse(w, random)
		} else {
			s.writeDense(w, random)
		}
	}
	return t, errors.Join(w.Flush(), f.Close())
}

func (s shape) writeDense(w io.Writer, random *rand.Rand) {
	class := random.IntN(s.classes)
	for j := range s.numbers {
		fmt.Fprintf(w, "%.3f,", random.NormFloat64()+math.Cos(float64(class*(j+1)))*8/float64(j+4))
	}
	for range s.texts {
		fmt.Fprintf(w, "k%d,", random.IntN(s.categories))
	}
	fmt.Fprintln(w, class)
}

// writeSparse draws one index from each of equal runs, and moves a few to suit the class.
func (s shape) writeSparse(w io.Writer, random *rand.Rand) {
	class, run := random.IntN(s.classes), s.indexes/s.filled
	fmt.Fprint(w, class)
	for k := range s.filled {
		index := random.IntN(run)
		if k < 3 {
			index = index/s.classes*s.classes + class
		}
		fmt.Fprintf(w, " %d:%.2f", (1+k*run+index)*s.spacedIndex, 0.5+random.Float64())
	}
	fmt.Fprintln(w)
}

func (b *bench) sparse() error {
	experiment.Heading(b.w, "Sparse rows", "The default model on each pair of NAME.train.svm and NAME.test.svm, and on generated files, on one core.")
	out := experiment.NewTable(b.w, "File | Accuracy, % | Neurons | CPU seconds | Peak MB")
	paths, err := filepath.Glob(filepath.Join(b.svm, "*.train.svm"))
	for i := 0; i < len(paths) && err == nil; i++ {
		name := strings.TrimSuffix(paths[i], ".train.svm")
		var f fit
		f, err = b.elm.judge(table{task: "classify", train: paths[i], test: name + ".test.svm"})
		if err == nil {
			out.Row("%s | %.2f | %.0f | %.1f | %.0f", filepath.Base(name), 100*f.accuracy, f.Neurons, f.Seconds, peakBytes(f.process)/1e6)
		}
	}
	if err != nil {
		return err
	}
	for _, s := range []shape{text, hashed} {
		t, err := s.table(b.dir)
		if err != nil {
			return err
		}
		f, err := b.elm.train(t, 1)
		if err != nil {
			return err
		}
		out.Row("%s | | %.0f | %.1f | %.0f", s.name, f.Neurons, f.Seconds, peakBytes(f.process)/1e6)
	}
	return nil
}

func (b *bench) memory() error {
	experiment.Heading(b.w, "Memory", "Each fit runs on two cores at the least --max-memory that it accepts, which is its plan and its data.")
	out := experiment.NewTable(b.w, "File | Flags | Limit, MiB | Peak, MiB | Peak ÷ limit")
	for _, c := range []struct {
		shape
		flags string
	}{
		{wide, "--model elm"}, {wide, "--model grelm"}, {broad, "--model refined"},
		{categories, "--model elm --neurons 500"}, {categories, "--model refined"},
		{short, "--model kernel"}, {wide, "--model kernel"},
		{long, "--model elm --stream"}, {long, "--model dgrelm --stream"}, {long, "--model refined --stream"}, {long, "--model refined"},
		{plain, "--model grelm --neurons 2500"}, {plain, "--model elm --c inf"}, {manyClass, "--model elm"}, {manyClass, "--model refined"},
		{text, "--model refined"}, {text, "--model refined --stream"}, {text, "--model elm --neurons 300"}, {widest, "--model refined"},
	} {
		t, err := c.table(b.dir)
		if err != nil {
			return err
		}
		f, limit, err := b.elm.trainAtLimit(t, strings.Fields(c.flags))
		if err != nil {
			return err
		}
		peak := peakBytes(f.process) / (1 << 20)
		out.Row("%s | `%s` | %d | %.0f | %.2f", c.name, c.flags, limit, peak, peak/float64(limit))
	}
	return nil
}

var refusal = regexp.MustCompile(`needs about \d+ MiB`)

// trainAtLimit raises --max-memory to what each refusal asks for, until the fit runs.
func (c *command) trainAtLimit(t table, flags []string) (f fit, mebibytes int, err error) {
	for mebibytes = 1; ; {
		f, err = c.train(t, 2, append(flags, fmt.Sprintf("--max-memory=%dM", mebibytes))...)
		var needed int
		_, _ = fmt.Sscanf(refusal.FindString(fmt.Sprint(err)), "needs about %d", &needed) // without a refusal it stays 0
		if needed <= mebibytes {
			return f, mebibytes, err
		}
		mebibytes = needed
	}
}
