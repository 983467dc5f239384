package sparsemodel_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/sparsemodel"
)

// must returns v, and fails the test by a panic if there is an error.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func failure[T any](_ T, err error) error { return err }

func refused(t *testing.T, what string, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("%s: the error is %v, want one with %q", what, err, cause)
	}
}

// A shape describes a random model.
type shape struct {
	activation sparsemodel.Activation
	categories []int // of each feature, or 0 for a numeric one
	neurons    int
	classes    int // or 0 for a regressor with two targets
}

var mixed = []int{0, 3, 0, 2, 1, 0}

func names(prefix string, n int) (list []string) {
	for i := range n {
		list = append(list, fmt.Sprint(prefix, i))
	}
	return list
}

func (s shape) spec() sparsemodel.Spec {
	random := rand.New(rand.NewPCG(uint64(s.neurons), uint64(s.activation)))
	uniform := func(n int, lo, hi float64) (v []float64) {
		for range n {
			v = append(v, lo+(hi-lo)*random.Float64())
		}
		return v
	}
	spec := sparsemodel.Spec{
		Activation: s.activation, Degree: 3, Targets: names("y", 2), Classes: names("class", s.classes), Sharpness: 1.5,
		Settings: map[string]string{"seed": "1", "c": "10"},
	}
	outputs, inputs := 2, 0
	if s.classes > 0 {
		spec.Targets, outputs = spec.Targets[:1], 1
	}
	if s.classes > 2 {
		outputs = s.classes
	}
	for j, categories := range s.categories {
		n := max(categories, 1)
		inputs += n
		spec.Features = append(spec.Features, sparsemodel.Feature{
			Name: fmt.Sprint("x", j), Categories: names("kind", categories),
			Fill: uniform(n, 0, 1), Offset: uniform(n, -1, 1), Scale: uniform(n, 0.5, 1),
		})
	}
	spec.InputWeights, spec.Biases, spec.Intercept = uniform(s.neurons*inputs, -1, 1), uniform(s.neurons, 0.05, 0.3), uniform(outputs, -0.1, 0.1)
	starts, columns := []int{0}, []int{}
	for range s.neurons {
		for k := range outputs {
			if random.IntN(5) > 0 {
				columns = append(columns, k)
			}
		}
		starts = append(starts, len(columns))
	}
	spec.OutputWeights = sparse.NewCSR(s.neurons, outputs, starts, columns, uniform(len(columns), -1, 1))
	return spec
}

func (s shape) model() *sparsemodel.Model { return must(sparsemodel.New(s.spec())) }

// rows returns random rows, in which the given share of the cells is missing.
func (s shape) rows(n int, missing float64) *mat.Dense {
	random, x := rand.New(rand.NewPCG(7, 7)), mat.NewDense(n, len(s.categories), nil)
	x.Apply(func(_, j int, _ float64) float64 {
		switch {
		case random.Float64() < missing:
			return math.NaN()
		case s.categories[j] > 0:
			return float64(random.IntN(s.categories[j]))
		}
		return random.NormFloat64()
	}, x)
	return x
}

func fileOf(m *sparsemodel.Model) []byte {
	var file bytes.Buffer
	if n := must(m.WriteTo(&file)); n != int64(file.Len()) {
		panic("WriteTo miscounts")
	}
	return file.Bytes()
}

func read(file []byte) (*sparsemodel.Model, error) { return sparsemodel.Read(bytes.NewReader(file)) }
