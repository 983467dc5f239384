package optim

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/internal/data/dense"
	vector "github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/shim/lapack"
)

const (
	// sketchColumns is the number of random projections: a whole panel of the product.
	sketchColumns = vector.MaxPanelWidth
	// sketchError is the relative error of each leverage: √(2/sketchColumns). That of a
	// mean over the rows is far less.
	sketchError = 0.29
	// highLeverage is the estimate from which a leverage is computed exactly. Below
	// it, such an error changes a residual by at most an eighth.
	highLeverage = 0.3
)

// EstimateLeaveOneOut is [Result.LeaveOneOut] for comparing settings on many rows, at
// a small part of its cost. It takes the low leverages from random projections, as
// in Drineas, Magdon-Ismail, Mahoney and Woodruff, "Fast approximation of matrix
// coherence and statistical leverage". The projections are the same in every call.
func (r *Result) EstimateLeaveOneOut(data Rows) (*mat.Dense, error) {
	return r.leaveOneOut(data, (*smoother).estimateComplements)
}

// A sketch maps a row h of all neurons to (h − centre)·U⁻¹Ω, where U is a smoother's
// factor and Ω has random signs. The squared norm of that estimates hA⁻¹hᵀ.
type sketch struct {
	columns dense.Matrix // U⁻¹Ω, with zeros for the pruned neurons
	centre  []float64    // the centre's image
}

func (s *smoother) newSketch(f tallFactor, neurons int) *sketch {
	n, random := s.problem.neurons, rand.New(rand.NewPCG(1, 1))
	omega := dense.New(n, sketchColumns)
	for i := range n {
		signs, row := random.Uint64(), dense.Row(omega, i)
		for j := range row {
			row[j] = math.Copysign(1/math.Sqrt(sketchColumns), float64(signs>>j&1)-0.5)
		}
	}
	dense.Must(lapack.Trsm(blas.Left, blas.NoTrans, 1, f.u, omega))
	k := &sketch{dense.Over(vector.Aligned[float64](neurons*sketchColumns), neurons, sketchColumns), make([]float64, sketchColumns)}
	for i, centre := range s.problem.centre[:n] {
		neuron := i
		if n < neurons {
			neuron = s.neurons[i]
		}
		copy(dense.Row(k.columns, neuron), dense.Row(omega, i))
		floats.AddScaled(k.centre, centre, dense.Row(omega, i))
	}
	return k
}

// images sets each row of dst to the image of that row of h.
func (k *sketch) images(dst, h dense.Matrix) {
	const taskRows = 8 * vector.MaxStripHeight
	vector.For(vector.Blocks(h.Rows, taskRows), float64(h.Rows)*float64(len(k.columns.Data)), func(task int) {
		p := vector.Product[float64]{K: h.Cols, Alpha: 1, Beta: -1}
		p.SetA(vector.ViewOf(h).RowRange(task*taskRows, taskRows))
		p.SetB(vector.ViewOf(k.columns))
		p.Update(vector.ViewOf(dst).RowRange(task*taskRows, taskRows))
		p.C, p.CRow = k.centre, 0
		p.Run()
	})
}

// estimateComplements is factorComplements from a sketch, where that is cheaper.
func (s *smoother) estimateComplements(data Rows) ([]float64, error) {
	f, ok := s.factor.(tallFactor)
	if !ok || s.problem.neurons <= 2*sketchColumns {
		return s.factorComplements(data)
	}
	h := data.H.RawMatrix()
	s.sketching.Do(func() { s.sketch = s.newSketch(f, h.Cols) })
	images, release := dense.Borrow(h.Rows, sketchColumns)
	defer release()
	s.sketch.images(images, h)

	leverages := make([]float64, h.Rows)
	var high []int
	for i := range leverages {
		image := dense.Row(images, i)
		leverages[i] = data.weight(i) * floats.Dot(image, image)
		if !(leverages[i] < highLeverage) {
			high = append(high, i)
		}
	}
	if 4*len(high) > h.Rows { // too few are left to make up for them
		return s.factorComplements(data)
	}
	var exact []float64
	if len(high) > 0 {
		var err error
		exact, err = s.factorComplements(Rows{H: dense.Wrap(dense.PickRows(h, high)), Weights: dense.Pick(data.Weights, high)})
		if err != nil {
			return nil, err
		}
	}
	return unbiasedComplements(leverages, high, exact), nil
}

// unbiasedComplements overwrites estimated leverages by one minus each, given the exact
// values for the high ones. It takes out two biases, either of which would shift the
// best C where many leverages are near highLeverage.
func unbiasedComplements(leverages []float64, high []int, exact []float64) []float64 {
	// The estimates that came out high are mostly too high, so the rest are too low.
	// Their total has no bias, and is kept, as far as chance can explain.
	var excess float64
	for k, i := range high {
		excess += leverages[i] - (1 - exact[k])
		leverages[i] = 0
	}
	gain := 1.0
	if rest := floats.Sum(leverages); rest > 0 && !math.IsNaN(excess) {
		gain += min(max(excess/rest, -sketchError), sketchError)
	}
	for i, leverage := range leverages {
		leverage *= gain
		// A squared residual is convex in the leverage, so noise raises its mean.
		leverages[i] = 1 - leverage + 1.5*sketchError*sketchError*leverage*leverage/(1-leverage)
	}
	for k, i := range high {
		leverages[i] = exact[k]
	}
	return leverages
}
