package refine

import (
	"math"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/trainer"
	"github.com/golearnelm/elm/internal/survey"
)

// probes are the rows on which a pruned layer is made to agree with the whole one.
type probes []struct {
	rows  *trainer.Rows
	list  []int32
	share float64
}

const (
	// mostProbes is plenty for a least-squares fit whose targets have no noise.
	mostProbes = 4096
	// With fewer rows than leastProbes, the chosen neurons could agree on those and nowhere
	// else. Blends of rows make up the number, with blendShare of the weight. A blend has
	// swapShare of a row's cells from other rows.
	leastProbes = 2048
	blendShare  = 0.1
	swapShare   = 0.3
)

// probes draws this rank's share of the probes.
func (f *fit) probes() (probes, error) {
	random := f.Random(trainer.ForProbes, 0)
	quota := func(n int) int { return int(math.Ceil(f.Share * float64(n))) }
	list := make([]int32, min(quota(mostProbes), len(f.Data.Weights)))
	trainer.NewSampler(f.Data, f.Data.Where(nil), random).Draw(list)
	if f.Sampled >= leastProbes {
		return probes{{f.Data, list, 1}}, nil
	}

	n, cells := quota(leastProbes-f.Sampled), f.Sample.X
	bases := make([]int, n)
	for i := range bases {
		bases[i] = int(list[i%len(list)]) / f.layout.copies()
	}
	b := survey.Block{X: dense.PickRows(cells, bases), T: dense.New(n, 0), W: make([]float64, n)}
	if f.Sample.Offsets.Cols > 0 {
		b.Offsets = dense.PickRows(f.Sample.Offsets, bases)
	}
	for i := range n {
		row := dense.Row(b.X, i)
		for j := range row {
			if random.Float64() < swapShare {
				row[j] = dense.Row(cells, random.IntN(cells.Rows))[j]
			}
		}
	}
	blends := f.newRows(n)
	err := f.encode(blends, b, nil)
	return probes{{f.Data, list, 1 - blendShare}, {blends, blends.Where(nil), blendShare}}, err
}
