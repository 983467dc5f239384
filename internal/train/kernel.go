package train

import (
	"fmt"

	"github.com/golearnelm/elm/internal/survey"
)

// MaxKernelRows is the most rows of an exact kernel fit, whose matrix then takes
// 800 MB.
const MaxKernelRows = 10000

// kernelTuningRows is the most rows on which kernel widths are compared, since
// each trial costs their cube.
const kernelTuningRows = 2000

// Kernel is ridge regression on a kernel: Huang, Zhou, Ding and Zhang, "Extreme
// Learning Machine for Regression and Multiclass Classification".
type Kernel struct{ Drawn }

func (Kernel) needs(survey.Input, int) needs {
	return needs{sample: MaxKernelRows, oneRank: errOneRank}
}

func (m Kernel) plan(s size) (footprint, error) {
	if s.rows > MaxKernelRows {
		return footprint{}, fmt.Errorf("an exact kernel fit takes at most %d rows, not %.0f; for more, use an ELM or GRELM with Gaussian neurons", MaxKernelRows, s.rows)
	}
	return m.Drawn.plan(s)
}

func (m Kernel) fit(r *run) (*solution, error) {
	m.LayerRows = kernelTuningRows
	c, err := m.choose(r)
	if err != nil {
		return nil, err
	}
	s, err := m.solve(r, c)
	if err != nil {
		return nil, err
	}
	s.chosen = Chosen{Gamma: c.Scale, C: c.Penalty.C}
	return s, nil
}
