package survey

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// tails are a rank's rows whose target lies outside a fence, below and above, and some of the
// other rows to compare them with.
type tails struct {
	suspects [2][]suspect
	// inside has the farthest distances from the median within the fence.
	inside [2]float64

	features []table.Column
	others   csr.Matrix
	rows     int
}

type suspect struct {
	distance float64 // from the median
	cells    csr.Row
}

// readTails reads the rows again. Of the suspects on each side it keeps the first few hundred.
func (s *Survey) readTails(ctx context.Context, f Fence, median float64) (*tails, error) {
	const mostSuspects, mostOthers, mostCells = 256, 2048, 1 << 21
	t := &tails{features: encode.Columns(s.features), rows: s.Rows}
	t.others.Cols = len(t.features)
	k, first, random := s.targetIndex(f.Column), 0, Random(s.in.Seed, forSubset)
	width := len(t.features)
	if s.in.Sparse {
		width = 1 + s.Filled/s.Rows
	}
	wanted := min(mostOthers, 1+mostCells/width)
	for batch, err := range s.in.Source {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		read, errRead := table.SelectSparse(batch, t.features)
		labels, err := s.in.labeller(batch, encode.Columns(s.targets), first)
		if err := cmp.Or(errRead, err); err != nil {
			return nil, err
		}
		for i := range batch.Rows() {
			targets, weight, err := labels.at(i)
			if err != nil {
				return nil, err
			}
			side, distance := 0, math.Abs(targets[k]-median)
			if targets[k] > median {
				side = 1
			}
			switch {
			case weight == 0:
			case f.holds(targets[k]):
				t.inside[side] = max(t.inside[side], distance)
				if random.IntN(s.Rows) < wanted {
					err = read(&t.others, i)
				}
			case len(t.suspects[side]) < mostSuspects:
				row := csr.Matrix{Cols: len(t.features)}
				if err := read(&row, i); err != nil {
					return nil, err
				}
				t.suspects[side] = append(t.suspects[side], suspect{distance, row.Row(0)})
			}
			if err != nil {
				return nil, err
			}
		}
		first += batch.Rows()
	}
	return t, nil
}

// believed returns the distance from the median of the farthest value on one side that is not wild.
func (t *tails) believed(side int) float64 {
	suspects, farthest := t.suspects[side], t.inside[side]
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.distance, b.distance) })
	for len(suspects) > 0 {
		if suspects[0].distance <= gapFactor*farthest {
			farthest, suspects = max(farthest, suspects[0].distance), suspects[1:]
			continue
		}
		explained := t.explained(suspects)
		if len(explained) == 0 {
			break
		}
		farthest = explained[len(explained)/2].distance // a mistake may be among them
	}
	return farthest
}

// A condition is that a feature's cell lies in a range.
type condition struct {
	feature   int
	low, high float64
}

// cellOf returns a row's cell, in which a missing value is above all others.
func cellOf(row csr.Row, j int) float64 {
	if v := row.At(j); !math.IsNaN(v) {
		return v
	}
	return math.MaxFloat64
}

// explained returns the suspects that meet the one condition which best tells them from the
// other rows, or none if chance could do as well.
func (t *tails) explained(suspects []suspect) []suspect {
	const chance = 0.01 // that some condition passes by luck
	// One value throughout may be the code of a faulty source, and a condition may name that
	// source. So most rows that meet it must have the value.
	same := suspects[0].distance == suspects[len(suspects)-1].distance
	m, features := float64(len(suspects)), t.candidates(suspects)
	best, most := condition{feature: -1}, math.Log(float64(len(t.features))*m/chance)
	for _, j := range features {
		own, others := make([]float64, len(suspects)), make([]float64, t.others.Rows())
		for i, s := range suspects {
			own[i] = cellOf(s.cells, j)
		}
		for i := range others {
			others[i] = cellOf(t.others.Row(i), j)
		}
		slices.Sort(own)
		slices.Sort(others)
		for _, v := range own {
			// Two rows may share a number because one is a copy of the other.
			conditions, least := []condition{{j, v, v}, {j, math.Inf(-1), v}, {j, v, math.Inf(1)}}, 3.0
			if t.features[j].Categorical {
				conditions, least = conditions[:1], 2
			}
			for _, c := range conditions {
				met := c.count(own)
				all := met + (c.count(others)+0.5)/float64(len(others)+1)*(float64(t.rows)-m)
				if e := evidence(met, m, all/float64(t.rows)); e > most && met >= least && (!same || 2*met >= all) {
					best, most = c, e
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(suspects), func(s suspect) bool {
		return best.feature < 0 || best.count([]float64{cellOf(s.cells, best.feature)}) == 0
	})
}

// candidates lists the features that two suspects fill, or half of the other rows. In sparse rows
// those are few.
func (t *tails) candidates(suspects []suspect) (features []int) {
	shares := make([]float64, len(t.features))
	for _, s := range suspects {
		for _, j := range s.cells.Columns {
			shares[j] += 0.5
		}
	}
	for i := range t.others.Rows() {
		for _, j := range t.others.Row(i).Columns {
			shares[j] += 1 / float64(t.others.Rows()/2+1)
		}
	}
	for j, share := range shares {
		if share >= 1 {
			features = append(features, j)
		}
	}
	return features
}

// count returns how many of some cells, in ascending order, meet the condition.
func (c condition) count(sorted []float64) float64 {
	return float64(sort.Search(len(sorted), func(i int) bool { return sorted[i] > c.high }) - sort.SearchFloat64s(sorted, c.low))
}

// evidence returns minus the logarithm of Chernoff's bound on the chance that at least k of m
// rows meet a condition which the share q of all rows meets.
func evidence(k, m, q float64) float64 {
	switch {
	case k <= q*m:
		return 0
	case k == m:
		return -m * math.Log(q)
	}
	return k*math.Log(k/(q*m)) + (m-k)*math.Log((m-k)/((1-q)*m))
}
