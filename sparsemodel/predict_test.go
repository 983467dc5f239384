package sparsemodel_test

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/sparsemodel"
)

// formula computes a row's scores as the documentation of Spec states them.
func formula(s sparsemodel.Spec, row []float64) []float64 {
	var numeric, categorical []float64
	for j, f := range s.Features {
		for k := range f.Fill {
			x, inputs := row[j], &numeric
			if len(f.Categories) > 0 {
				x, inputs = max(0, 1-math.Abs(row[j]-float64(k))), &categorical
			}
			if math.IsNaN(row[j]) {
				x = f.Fill[k]
			}
			*inputs = append(*inputs, (x-f.Offset[k])*f.Scale[k])
		}
	}
	x, scores := slices.Concat(numeric, categorical), slices.Clone(s.Intercept)
	for i, bias := range s.Biases {
		w := s.InputWeights[i*len(x):][:len(x)]
		z, distance := floats.Dot(w, x)+bias, floats.Distance(w, x, 2)
		h := [...]float64{
			sparsemodel.Sigmoid:   1 / (1 + math.Exp(-z)),
			sparsemodel.Tanh:      math.Tanh(z),
			sparsemodel.ReLU:      max(z, 0),
			sparsemodel.Sine:      math.Sin(z),
			sparsemodel.HardLimit: (1 + math.Copysign(1, z)) / 2,
			sparsemodel.Gaussian:  math.Exp(-bias * distance * distance),
			sparsemodel.Power:     math.Pow(z, float64(s.Degree)),
		}[s.Activation]
		for k := range scores {
			scores[k] += h * s.OutputWeights.At(i, k)
		}
	}
	return scores
}

func TestScoresEqualTheFormulaAndTheBatch(t *testing.T) {
	for g := range sparsemodel.Power + 1 {
		for _, s := range []shape{{g, mixed, 0, 3}, {g, []int{0}, 1, 0}, {g, mixed, 37, 2}, {g, []int{4, 2}, 290, 7}, {g, make([]int, 70), 9, 0}} {
			t.Run(fmt.Sprint(g, s.neurons), func(t *testing.T) {
				spec, m, x := s.spec(), s.model(), s.rows(203, 0.15)
				batch, scores := must(m.BatchScores(x)), make([]float64, m.Outputs())
				for i := range 203 {
					must(0, m.Scores(scores, x.RawRowView(i)))
					if !slices.Equal(scores, batch.RawRowView(i)) {
						t.Fatalf("row %d has the scores %v alone, and %v in a batch", i, scores, batch.RawRowView(i))
					}
					if want := formula(spec, x.RawRowView(i)); !floats.EqualApprox(scores, want, 1e-11) {
						t.Fatalf("row %d has the scores %v, want %v", i, scores, want)
					}
				}
				if !mat.Equal(must(m.BatchScores(mat.DenseCopyOf(x.T()).T())), batch) {
					t.Error("another type of matrix gives other scores")
				}
			})
		}
	}
}

func TestLabelsAndProbabilitiesFollowFromTheScores(t *testing.T) {
	for classes := 1; classes <= 4; classes++ {
		s := shape{sparsemodel.Tanh, mixed, 20, classes}
		m, x, p := s.model(), s.rows(100, 0.1), make([]float64, classes)
		labels, batch := must(m.BatchLabels(x)), must(m.BatchProbabilities(x))
		for i, label := range labels {
			row := x.RawRowView(i)
			want := formula(s.spec(), row)
			if classes == 2 {
				want = []float64{-want[0], want[0]}
			}
			for k, score := range want {
				want[k] = math.Exp(1.5 * score)
			}
			floats.Scale(1/floats.Sum(want), want)
			must(0, m.Probabilities(p, row))
			if !floats.EqualApprox(p, want, 1e-12) || !slices.Equal(p, batch.RawRowView(i)) {
				t.Fatalf("probabilities %v alone and %v in a batch, want %v", p, batch.RawRowView(i), want)
			}
			if best := m.Classes()[floats.MaxIdx(want)]; label != best || must(m.Label(row)) != best {
				t.Fatalf("the label is %s, want %s", label, best)
			}
		}
	}
}

func TestCategory(t *testing.T) {
	m := shape{categories: mixed}.model()
	if got := m.Category(1, "kind2"); got != 2 {
		t.Errorf("the third category has the cell %v", got)
	}
	for _, feature := range []int{-1, 0, 3, 6} {
		if got := m.Category(feature, "kind2"); !math.IsNaN(got) {
			t.Errorf("feature %d lacks the category, but gives %v", feature, got)
		}
	}
}

func TestBadRowsAreRefused(t *testing.T) {
	s := shape{sparsemodel.Power, mixed, 5, 3}
	spec := s.spec()
	spec.Degree = 4
	m, dst := must(sparsemodel.New(spec)), make([]float64, 3)
	for _, c := range []struct {
		column int
		value  float64
		cause  string
	}{
		{2, math.Inf(-1), `column "x2"`}, {1, 3, `column "x1"`}, {1, -1, "not the index"},
		{3, 0.5, "not the index"}, {3, math.Inf(1), "not the index"}, {0, 1e300, "overflow"},
	} {
		x := s.rows(500, 0)
		x.Set(300, c.column, c.value)
		x.Set(499, c.column, c.value)
		refused(t, "Scores", m.Scores(dst, x.RawRowView(300)), c.cause)
		refused(t, "Label", failure(m.Label(x.RawRowView(300))), c.cause)
		refused(t, "Probabilities", m.Probabilities(dst, x.RawRowView(300)), c.cause)
		refused(t, "BatchLabels", failure(m.BatchLabels(x)), c.cause)
		refused(t, "BatchProbabilities", failure(m.BatchProbabilities(x)), "row 301")
	}

	row, regressor := make([]float64, 6), shape{categories: mixed}.model()
	refused(t, "a short row", m.Scores(dst, row[:5]), "5 cells")
	refused(t, "a narrow batch", failure(m.BatchScores(mat.NewDense(1, 2, nil))), "2 cells")
	refused(t, "short scores", m.Scores(dst[:2], row), "3 outputs")
	refused(t, "short probabilities", m.Probabilities(nil, row), "3 classes")
	refused(t, "nil", failure(m.BatchScores(nil)), "nil")
	refused(t, "a nil matrix", failure(m.BatchScores((*mat.Dense)(nil))), "nil")
	refused(t, "a regressor's label", failure(regressor.Label(row)), "regressor")
	refused(t, "a regressor's labels", failure(regressor.BatchLabels(s.rows(1, 0))), "regressor")
	refused(t, "a regressor's probabilities", regressor.Probabilities(nil, row), "regressor")
	if none := new(mat.Dense); len(must(m.BatchLabels(none))) != 0 || !must(m.BatchProbabilities(none)).IsEmpty() {
		t.Error("no rows gave some predictions")
	}
}

func TestAnEmptyModel(t *testing.T) {
	for _, m := range []*sparsemodel.Model{nil, {}} {
		refused(t, "Scores", m.Scores(nil, nil), "empty")
		refused(t, "Label", failure(m.Label(nil)), "empty")
		refused(t, "BatchScores", failure(m.BatchScores(new(mat.Dense))), "empty")
		refused(t, "Save", m.Save(t.TempDir()+"/model"), "empty")
		if m.Neurons()+m.Outputs()+len(m.Features())+len(m.Targets())+len(m.Classes())+len(m.Settings()) != 0 ||
			m.NumericClasses() || m.OutputWeights() != nil || m.Spec().Biases != nil || !math.IsNaN(m.Category(0, "")) {
			t.Error("it has parts")
		}
	}
}

func TestConcurrentPrediction(t *testing.T) {
	s := shape{sparsemodel.Gaussian, mixed, 40, 4}
	m, x := s.model(), s.rows(400, 0.1)
	want := must(s.model().BatchLabels(x))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if !slices.Equal(must(m.BatchLabels(x)), want) {
				t.Error("a batch has other labels")
			}
			for i, label := range want {
				if must(m.Label(x.RawRowView(i))) != label {
					t.Errorf("row %d has another label", i)
				}
			}
		})
	}
	group.Wait()
}
