package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/shim/lapack"
)

// A linkable column is one that least squares can use. Its ordinary cells are those from low to high.
type linkable struct {
	column            int
	median, low, high float64
}

// linkables lists the numeric columns that vary, and are mostly filled. Dates are among them if
// there are several, between which a time may pass.
func linkables(columns []Column, distributions []survey.Distribution, rows int) (list []linkable) {
	// A cell further than this from the middle 98%, in ranges of those, would decide its column's weight.
	const ranges = 3
	dates := len(slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return !c.Date }))
	for j, d := range distributions {
		n := len(d.Sorted)
		if n < 3 || 2*d.Missing > float64(rows) || columns[j].Date && dates == 1 {
			continue
		}
		outer := max(n/100, 1)
		low, high := d.Sorted[outer], d.Sorted[n-1-outer]
		if width := high - low; 1e-50 < width && width < 1e50 { // so that squares and weights are finite
			list = append(list, linkable{j, d.Typical(), low - ranges*width, high + ranges*width})
		}
	}
	return list
}

// A regression is the least-squares problem of some rows' linkable cells, on all ranks.
type regression struct {
	*fit
	// rows lists this rank's, among the data. x has their centred cells, times roots, which
	// are those of their weights. The weights of all ranks add up to 1.
	rows  []int32
	x     dense.Matrix
	roots []float64
	// count is the number of all ranks' rows.
	count               float64
	centres, deviations []float64
	// gram has the columns' correlations.
	gram dense.Matrix
}

// cells returns those of a row of the data.
func (f *fit) cells(row int32) []float64 { return dense.Row(f.Sample.X, int(row)/f.layout.copies()) }

// linkRows returns the rows that suffice for the links of so many columns. They get up to twice that.
func linkRows(columns int) int { return max(4096, 4*columns) }

// usualRows returns some of the listed rows, which have no wild cell. They have no missing cell
// either, if that leaves a quarter of them: where two columns cancel, no one value can stand in for either.
func (f *fit) usualRows(list []int32) ([]int32, error) {
	stride := max(f.Sampled/linkRows(len(f.layout.linkables)), 1)
	var ordinary, complete []int32
	for place := 0; place < len(list); place += stride * f.layout.copies() {
		cells, wild, missing := f.cells(list[place]), false, false
		for _, c := range f.layout.linkables {
			v := cells[c.column]
			wild, missing = wild || v < c.low || v > c.high, missing || math.IsNaN(v)
		}
		if !wild {
			ordinary = append(ordinary, list[place])
		}
		if !wild && !missing {
			complete = append(complete, list[place])
		}
	}
	counts := []float64{float64(len(ordinary)), float64(len(complete))}
	if err := f.Sum(counts); err != nil || 4*counts[1] < counts[0] {
		return ordinary, err
	}
	return complete, nil
}

// newRegression returns the problem of the usual ones among the listed rows.
func (f *fit) newRegression(list []int32) (*regression, error) {
	rows, err := f.usualRows(list)
	if err != nil {
		return nil, err
	}
	n := len(f.layout.linkables)
	r := &regression{fit: f, rows: rows, x: dense.New(len(rows), n), gram: dense.New(n, n), deviations: make([]float64, n)}
	totals := []float64{float64(len(rows)), 0}
	for i, row := range rows {
		cells, x := f.cells(row), dense.Row(r.x, i)
		for k, c := range f.layout.linkables {
			if v := cells[c.column]; !math.IsNaN(v) {
				x[k] = v - c.median
			}
		}
		r.roots = append(r.roots, f.RowShare(int(row)/f.layout.copies()))
		totals[1] += r.roots[i]
	}
	if err := f.Sum(totals); err != nil {
		return nil, err
	}
	r.count = totals[0]
	for i, w := range r.roots {
		r.roots[i] = math.Sqrt(w / totals[1])
	}
	r.centres, err = r.deviate(r.x)
	if err != nil {
		return nil, err
	}
	dense.Must(lapack.Syrk(blas.Trans, 1, r.x, 0, dense.Upper(r.gram)))
	dense.Mirror(r.gram)
	if err := f.Sum(r.gram.Data); err != nil {
		return nil, err
	}
	for k, c := range f.layout.linkables {
		r.centres[k] += c.median
		r.deviations[k] = math.Sqrt(dense.Row(r.gram, k)[k]) + 1e-9*(c.high-c.low)
	}
	for k, deviation := range r.deviations {
		floats.Div(dense.Row(r.gram, k), r.deviations)
		floats.Scale(1/deviation, dense.Row(r.gram, k))
	}
	return r, nil
}

// deviate takes its weighted mean from each column of m, which has a row for each of the
// problem's, and multiplies the rows by the roots of their weights. It returns the means.
func (r *regression) deviate(m dense.Matrix) ([]float64, error) {
	means := make([]float64, m.Cols)
	for i, root := range r.roots {
		floats.AddScaled(means, root*root, dense.Row(m, i))
	}
	err := r.Sum(means)
	for i, root := range r.roots {
		floats.Sub(dense.Row(m, i), means)
		floats.Scale(root, dense.Row(m, i))
	}
	return means, err
}

// solve returns the links that best give some targets of the problem's rows, which it overwrites.
// They have no bounds yet.
func (r *regression) solve(targets dense.Matrix) (*Links, error) {
	means, err := r.deviate(targets)
	if err != nil {
		return nil, err
	}
	size := targets.Cols * r.x.Cols
	sums := make([]float64, size+1)
	cross := dense.Over(sums[:size], targets.Cols, r.x.Cols)
	dense.TMul(cross, targets, r.x)
	sums[size] = dense.Dot(targets, targets)
	if err := r.Sum(sums); err != nil {
		return nil, err
	}
	for k := range cross.Rows {
		floats.Div(dense.Row(cross, k), r.deviations)
	}
	chosen, b := r.choose(cross, sums[size])
	l := &Links{constants: means}
	l.Weights = dense.Transpose(b)
	l.Low, l.High = slices.Repeat([]float64{math.Inf(-1)}, b.Cols), slices.Repeat([]float64{math.Inf(1)}, b.Cols)
	for place, k := range chosen {
		l.Columns, l.Centres = append(l.Columns, r.layout.linkables[k].column), append(l.Centres, r.centres[k])
		// A term that is larger than the targets is there to cancel another.
		l.Needed = append(l.Needed, floats.Norm(dense.Row(b, place), 2) > 2*math.Sqrt(sums[size]))
		for output := range b.Cols {
			dense.Row(l.Weights, output)[place] /= r.deviations[k]
		}
	}
	return l, nil
}

// choose returns some linkable columns, and their weights for targets with the given products and
// variance. It selects forward, and keeps the columns that are best by the risk inflation criterion
// of Foster and George, "The risk inflation criterion for multiple regression". A column may show
// its worth only beside a later one, so it looks far past the best.
func (r *regression) choose(cross dense.Matrix, variance float64) ([]int, dense.Matrix) {
	const lookAhead, rounding = 256, 1e-13
	n := r.gram.Rows
	diagonal, most := make([]float64, n), min(n, int(r.count)/3)
	for k := range diagonal {
		diagonal[k] = dense.Row(r.gram, k)[k]
	}
	s := dense.NewSelection(func(k int) []float64 { return dense.Row(r.gram, k) }, diagonal, cross, 0, most)
	s.LeastPivot = rounding
	best, least, left := 0, 0.0, 1.0
	for len(s.Chosen) < min(most, best+lookAhead) && r.Context().Err() == nil {
		gain := s.Add()
		if gain == 0 {
			break
		}
		left = max(left-gain/variance, rounding)
		size := float64(len(s.Chosen))
		if criterion := (r.count-size)*math.Log(left) + 2*size*math.Log(float64(n+1)); criterion < least {
			best, least = len(s.Chosen), criterion
		}
	}
	for len(s.Chosen) > best {
		s.Drop(len(s.Chosen) - 1)
	}
	for {
		b := s.Solve()
		place := r.wrongSign(s.Chosen, b)
		if place < 0 {
			return s.Chosen, b
		}
		s.Drop(place)
	}
}

// wrongSign returns the place of the last chosen column with a weight against its direction, or −1.
func (r *regression) wrongSign(chosen []int, b dense.Matrix) int {
	for place, k := range slices.Backward(chosen) {
		d := r.job.Columns[r.layout.linkables[k].column].Direction
		if d != trainer.Free && slices.ContainsFunc(dense.Row(b, place), func(w float64) bool { return float64(d)*w < 0 }) {
			return place
		}
	}
	return -1
}
