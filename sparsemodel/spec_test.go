package sparsemodel_test

import (
	"bytes"
	"math"
	"os/exec"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"

	"github.com/golearnelm/elm/sparsemodel"
)

func TestBadSpecsAreRefused(t *testing.T) {
	type spec = sparsemodel.Spec
	csr := func(starts, columns []int, values ...float64) func(*spec) {
		return func(s *spec) { s.OutputWeights = sparse.NewCSR(2, 3, starts, columns, values) }
	}
	for _, c := range []struct {
		cause string
		spoil func(*spec)
	}{
		{"Activation(7) is unknown", func(s *spec) { s.Activation = 7 }},
		{"degree is 0", func(s *spec) { s.Activation, s.Degree = sparsemodel.Power, 0 }},
		{"degree is 65", func(s *spec) { s.Degree = 65 }},
		{"input weights do not suit", func(s *spec) { s.InputWeights = s.InputWeights[1:] }},
		{"not finite", func(s *spec) { s.InputWeights[3] = math.NaN() }},
		{"not finite", func(s *spec) { s.Biases[1] = math.Inf(1) }},
		{"not finite", func(s *spec) { s.Intercept[2] = math.NaN() }},
		{"Gaussian", func(s *spec) { s.Activation, s.Biases[0] = sparsemodel.Gaussian, 0 }},
		{"are missing", func(s *spec) { s.OutputWeights = nil }},
		{"are 2×3", func(s *spec) { s.Intercept = s.Intercept[1:] }},
		{"well-formed", csr([]int{0, 1}, []int{0}, 1)},
		{"well-formed", csr([]int{0, 2, 1}, []int{0}, 1)},
		{"well-formed", csr([]int{0, 1, 1}, []int{3}, 1)},
		{"well-formed", csr([]int{0, 1, 1}, []int{-1}, 1)},
		{"well-formed", csr([]int{0, 2, 2}, []int{1, 1}, 1, 1)},
		{"well-formed", csr([]int{0, 1, 1}, []int{1})},
		{"well-formed", csr([]int{0, 1, 1}, []int{1}, math.NaN())},
		{"regressor with 3 outputs", func(s *spec) { s.Classes = nil }},
		{"classifier of 2 classes", func(s *spec) { s.Classes = s.Classes[1:] }},
		{`two classes are labelled "class0"`, func(s *spec) { s.Classes[2] = "class0" }},
		{"not a number", func(s *spec) { s.NumericClasses = true }},
		{"sharpness", func(s *spec) { s.Sharpness = 0 }},
		{`feature "x1"`, func(s *spec) { s.Features[1].Fill = nil }},
	} {
		s := shape{sparsemodel.Sigmoid, mixed, 2, 3}.spec()
		c.spoil(&s)
		refused(t, "New", failure(sparsemodel.New(s)), c.cause)
	}
}

func TestAModelSharesNothingWithItsCaller(t *testing.T) {
	spec := shape{sparsemodel.Sigmoid, mixed, 5, 3}.spec()
	m := must(sparsemodel.New(spec))
	before := fileOf(m)
	parts := m.Spec()
	parts.Features, parts.Targets, parts.Classes, parts.OutputWeights, parts.Settings = m.Features(), m.Targets(), m.Classes(), m.OutputWeights(), m.Settings()
	for _, s := range []sparsemodel.Spec{spec, m.Spec(), parts} {
		f, b := s.Features[1], s.OutputWeights.RawMatrix()
		for _, v := range [][]float64{f.Fill, f.Offset, f.Scale, s.InputWeights, s.Biases, s.Intercept, b.Data} {
			clear(v)
		}
		for _, v := range [][]string{f.Categories, s.Targets, s.Classes} {
			clear(v)
		}
		clear(s.Features)
		clear(b.Ind)
		clear(b.Indptr)
		clear(s.Settings)
	}
	if !bytes.Equal(fileOf(m), before) {
		t.Error("the model changed")
	}
}

func TestServingAndSolvingDoNotImportGolearn(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("there is no go command to list the imports")
	}
	imports := string(must(exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "../optim").Output()))
	if !strings.Contains(imports, "elm/shim/lapack") || strings.Contains(imports, "sjwhitworth/golearn") {
		t.Errorf("the packages import:\n%s", imports)
	}
}
