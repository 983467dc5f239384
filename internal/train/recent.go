package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/wire"
)

// recentRows is the most held-out rows that updates gather to calibrate on. They tell
// a probability to about one point.
const recentRows = 2048

// remember adds a batch's held-out scores to the recent ones.
func (s *Statistics) remember(held *survey.HeldOut) {
	all := s.recent.Plus(held)
	lo, hi := max(all.Len()-recentRows, 0), all.Len()
	s.recent = &survey.HeldOut{
		Block:  survey.Block{T: dense.Clone(dense.Rows(all.T, lo, hi)), W: all.W[lo:]},
		Scores: dense.Clone(dense.Rows(all.Scores, lo, hi)),
	}
}

// takeRecent returns the recent rows once they can stand for all, and otherwise nil.
// For that there must be enough of them, and of each class. They are then weighted to
// the shares that the classes have among all rows.
func (s *Statistics) takeRecent(totals design.Totals) *survey.HeldOut {
	const classRows = 10 // or half of those to expect, for a rare class
	if s.recent == nil || int64(s.recent.Len()) < min(max(s.Rows/4, calibrationRows/2), recentRows) {
		return nil
	}
	if s.schema.Task() == table.MultiLabel && !typicalLabels(s.recent.T, totals) {
		return nil
	}
	held, total, shares := *s.recent, totals[0], totals.Shares(len(s.schema.Classes))
	if len(shares) > 0 {
		classes, counts, weights := make([]int, held.Len()), make([]float64, len(shares)), make([]float64, len(shares))
		for i, w := range held.W {
			k := encode.Decide(dense.Row(held.T, i), len(shares))
			classes[i], counts[k], weights[k] = k, counts[k]+1, weights[k]+w
		}
		for k, share := range shares {
			if counts[k] < math.Floor(min(classRows, float64(held.Len())*share/total/2)) {
				return nil
			}
		}
		held.W = make([]float64, len(classes))
		for i, k := range classes {
			held.W[i] = s.recent.W[i] / weights[k] * max(shares[k], 0) / total * float64(len(classes))
		}
	}
	s.recent = nil
	return &held
}

func (s *Statistics) layoutRecent(c *wire.Codec) {
	var held survey.HeldOut
	if s.recent != nil {
		held = *s.recent
	}
	c.Floats(&held.W)
	c.Floats(&held.T.Data)
	c.Floats(&held.Scores.Data)
	rows, outputs := held.Len(), s.schema.Outputs()
	sound := rows > 0 && rows <= recentRows && len(held.T.Data) == rows*outputs && len(held.Scores.Data) == rows*outputs &&
		dense.Finite(held.W) && floats.Min(held.W) > 0 && dense.Finite(held.T.Data)
	if s.recent == nil && sound {
		held.T, held.Scores = dense.Over(held.T.Data, rows, outputs), dense.Over(held.Scores.Data, rows, outputs)
		s.recent = &held
	}
}
