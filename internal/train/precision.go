package train

import (
	"context"
	"maps"
	"math"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/optim"
)

// notePrecision says what became of the precision that was asked for, and which
// problem a result's gap is for.
func (r *run) notePrecision(asked, used hidden.Precision, result *optim.Result) {
	switch {
	case asked == hidden.Single && used == hidden.Double:
		r.note("rounding to single precision would spoil this fit, so it fell back to double; a smaller %v, or scaled features, may avoid that", advice.Setting("C"))
		r.Record = maps.Clone(r.Record)
		delete(r.Record, "precision")
	case used == hidden.Single && result.Gap > 0:
		r.note("the objective and its duality gap are those of the problem whose hidden layer and sums were rounded to single precision")
	}
}

// sum returns the sums of a set's rows, and their rounding. Rounding grows with the
// rows, so once it would spoil the first fit's penalty, they are summed in double
// precision. So are a few rows, which are quick in either.
func (s *Statistics) sum(ctx context.Context, set *survey.Set) (sums *design.Sums, leastShift float64, err error) {
	h := design.Through(set, s.layer)
	if h.Layer.Precision == hidden.Single {
		rounding, err := h.Rounding(ctx)
		if err != nil {
			return nil, 0, err
		}
		leastShift = rounding.LeastShift()
		if set.Rows < h.Neurons() || s.penalty.C*math.Hypot(s.leastShift, leastShift) > s.penalty.Lambda2 {
			h, leastShift = h.In(hidden.Double), 0
		}
	}
	sums, err = h.Sum(ctx)
	return sums, leastShift, err
}

// withinRounding returns the penalty with a λ₂ that the statistics' rounding allows.
// Their rows are gone, so there is no falling back to double precision.
func (r *run) withinRounding(s *Statistics, penalty optim.Penalty) optim.Penalty {
	if least := penalty.C * s.leastShift; least > penalty.Lambda2 {
		r.note("%v is too large for statistics that were summed in single precision, so HᵀH was regularised by %.2g; sum the rows in double precision to avoid that",
			advice.Setting("C"), s.leastShift)
		penalty.Lambda2 = least
	}
	return penalty
}

var precisionSection = wire.Section[stored]{
	Name: "precision",
	Needed: func(s *stored) bool {
		sound := s.layer.Precision <= hidden.Single && s.leastShift >= 0 && s.leastShift <= math.MaxFloat64
		return sound && (s.layer.Precision == hidden.Single || s.leastShift > 0)
	},
	Layout: func(c *wire.Codec, s *stored) {
		c.Int((*int)(&s.layer.Precision))
		c.Float(&s.leastShift)
	},
}
