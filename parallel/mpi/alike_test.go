//go:build mpi

package mpi_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

const (
	partRows = 300
	exactly  = "--model dgrelm --exact --neurons 60 --c 1 --lambda1 0.1 --weight-scale 0.5"
)

// A generator makes a row for a rank's file.
type generator func(random *rand.Rand, rank int) string

func curved(random *rand.Rand, _ int) string {
	a, b := random.NormFloat64(), random.NormFloat64()
	return fmt.Sprintf("%.3f,%.3f,%.3f", a, b, math.Sin(a)+a*b/2+0.1*random.NormFloat64())
}

func labelled(random *rand.Rand, _ int) string {
	a, b := random.NormFloat64(), random.NormFloat64()
	yes := func(score float64) bool { return score > 0.3*random.NormFloat64() }
	return fmt.Sprintf("%.3f,%.3f,%v,%v,%v", a, b, yes(a), yes(a+b), yes(b-1))
}

// stores has 150 of them, so a rank sees each about twice.
func stores(random *rand.Rand, _ int) string {
	store, x := random.IntN(150), random.NormFloat64()
	return fmt.Sprintf("s%d,%.3f,%.3f", store, x, 3*math.Sin(float64(store))+x+0.5*random.NormFloat64())
}

// documents returns the generator of LIBSVM rows, in which later ranks have higher indexes.
// The indexes are so far apart.
func documents(gap int, label func(words []int, rank int) string) generator {
	return func(random *rand.Rand, rank int) string {
		var words []int
		for range 8 {
			words = append(words, 1+int(float64(200+50*rank)*math.Pow(random.Float64(), 3)))
		}
		slices.Sort(words)
		words = slices.Compact(words)
		row := label(words, rank)
		for _, word := range words {
			row += fmt.Sprintf(" %d:1", gap*word)
		}
		return row
	}
}

func hasFirstWord(words []int, _ int) string { return fmt.Sprint(min(words[0], 2)) }

// topics lists the lowest words as labels. Only the last rank has the label 3.
func topics(words []int, rank int) string {
	list := []string{}
	for _, word := range words {
		if word <= max(rank+1, 2) {
			list = append(list, fmt.Sprint(word))
		}
	}
	return strings.Join(list, ",")
}

// TestRanksGiveTheModelOfOneProcess compares the scores on new rows. Exact sums give the same
// ones. A refined fit draws other batches and folds.
func TestRanksGiveTheModelOfOneProcess(t *testing.T) {
	elm := build(t)
	for name, c := range map[string]struct {
		header string
		row    generator
		flags  string
		// least is the least correlation of an output, and most its distance in deviations.
		least, most float64
	}{
		"single precision":         {"a,b,y\n", curved, exactly + " --precision single", 1 - 1e-8, 1e-4},
		"sparse rows":              {"", documents(1, hasFirstWord), exactly, 1 - 1e-8, 1e-4},
		"hashed indexes":           {"", documents(397, hasFirstWord), exactly, 1 - 1e-8, 1e-4},
		"several labels":           {"a,b,p,q,r\n", labelled, exactly + " --task multilabel", 1 - 1e-8, 1e-3},
		"sparse labels":            {"", documents(1, topics), exactly, 1 - 1e-8, 1e-3},
		"sparse rows by default":   {"", documents(1, hasFirstWord), "", 1 - 1e-8, 1e-4},
		"labels by default":        {"a,b,p,q,r\n", labelled, "--task multilabel --neurons 64", 0.99, 0.15},
		"rare categories":          {"store,x,y\n", stores, "--neurons 64", 0.98, 0.2},
		"rare categories, exactly": {"store,x,y\n", stores, exactly, 1 - 1e-8, 1e-4},
	} {
		t.Run(name, func(t *testing.T) {
			j, random := job{elm, t.TempDir(), 3}, rand.New(rand.NewPCG(1, 1))
			part := func(rank int) (rows string) {
				for range partRows {
					rows += c.row(random, rank) + "\n"
				}
				return rows
			}
			all := c.header
			for rank := range j.ranks {
				rows := part(rank)
				j.write(t, fmt.Sprint("part-", rank), c.header+rows)
				all += rows
			}
			j.write(t, "all", all)
			j.write(t, "new", c.header+part(j.ranks-1))

			alone := exec.CommandContext(t.Context(), elm, strings.Fields("train all --out alone.elm "+c.flags)...)
			alone.Dir = j.dir
			together := j.mpirun(t, sharedMemory, []string{"-np", "3", elm}, strings.Fields("train --mpi part-{rank} --out ranks.elm "+c.flags))
			for _, cmd := range []*exec.Cmd{alone, together} {
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%v:\n%s", err, out)
				}
			}
			got, want := j.scores(t, "ranks.elm"), j.scores(t, "alone.elm")
			for k := range want.RawMatrix().Cols {
				a, b := mat.Col(nil, k, got), mat.Col(nil, k, want)
				correlation, distance := stat.Correlation(a, b, nil), floats.Distance(a, b, 2)/math.Sqrt(partRows)/stat.StdDev(b, nil)
				t.Logf("output %d has the correlation %.9f, and the distance %.2g", k, correlation, distance)
				if !(correlation >= c.least && distance <= c.most) {
					t.Errorf("want at least %v, and at most %v", c.least, c.most)
				}
			}
		})
	}
}

// scores returns those of a model for the job's new rows.
func (j job) scores(t *testing.T, model string) *mat.Dense {
	var e interface {
		Load(path string) error
		Scores(base.FixedDataGrid) (*mat.Dense, error)
	} = golearnelm.NewELM()
	m := must(sparsemodel.Load(j.path(model)))
	if len(m.Classes()) == 0 && !m.MultiLabel() {
		e = golearnelm.NewELMRegressor()
	}
	if err := e.Load(j.path(model)); err != nil {
		t.Fatal(err)
	}
	var schema dataset.Schema
	for _, f := range m.Features() {
		schema.Features = append(schema.Features, dataset.Field{Name: f.Name, Categorical: len(f.Categories) > 0})
	}
	return must(e.Scores(must(dataset.Load(j.path("new"), dataset.ForModel(schema), dataset.UsedIndexes()))))
}
