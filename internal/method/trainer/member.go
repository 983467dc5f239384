package trainer

import (
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel"
	"github.com/golearnelm/elm/internal/kernel/lookup"
	"github.com/golearnelm/elm/parallel"
)

// A Member is a network of up to lookup.Width neurons. Those past its width never fire.
type Member struct {
	// Table has a row for each input of the layout, then one for each output, and then rows
	// whose elements are the intercepts.
	Table []lookup.Vector

	inputs, outputs int
}

func newMember(inputs, outputs int) Member {
	return Member{lookup.Aligned[lookup.Vector](inputs + outputs + (outputs+lookup.Width-1)/lookup.Width), inputs, outputs}
}

// Outputs returns the neurons' weights in each output.
func (m Member) Outputs() []lookup.Vector { return m.Table[m.inputs : m.inputs+m.outputs] }

// Intercept returns the place of output k's constant.
func (m Member) Intercept(k int) *float32 {
	return &m.Table[m.inputs+m.outputs+k/lookup.Width][k%lookup.Width]
}

// Scores returns the scores of the listed rows.
func (m Member) Scores(r *Rows, list []int32) dense.Matrix {
	const taskRows = 8 * passRows
	scores := dense.New(len(list), m.outputs)
	parallel.For(kernel.Blocks(len(list), taskRows), func(task int) {
		var p pass
		for lo := task * taskRows; lo < min((task+1)*taskRows, len(list)); lo += passRows {
			copy(scores.Data[lo*m.outputs:], p.score(m, r, list[lo:min(lo+passRows, len(list))]))
		}
	})
	return scores
}

// A pass is the working memory for the scores of some rows.
type pass struct {
	batch  lookup.Batch
	hidden []lookup.Vector
	scores []float64
}

// passRows is the number of rows whose hidden outputs stay in the level 1 cache,
// beside the table rows that they need.
const passRows = 64

// score computes the scores of at most passRows listed rows.
func (p *pass) score(m Member, r *Rows, list []int32) []float64 {
	if p.hidden == nil {
		p.hidden, p.scores = lookup.Aligned[lookup.Vector](passRows), make([]float64, passRows*m.outputs)
	}
	hidden, scores := p.hidden[:len(list)], p.scores[:len(list)*m.outputs]
	p.batch.Pick(r.Lookups, list)
	lookup.Forward(hidden, m.Table[:m.inputs], &p.batch)
	lookup.Dots(scores, hidden, m.Outputs())
	for k := range m.outputs {
		intercept := float64(*m.Intercept(k))
		for i := k; i < len(scores); i += m.outputs {
			scores[i] += intercept
		}
	}
	r.AddOffsets(scores, list, m.outputs)
	return scores
}
