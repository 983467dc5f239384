package train

import (
	"math"

	"github.com/golearnelm/elm/internal/assess/calibrate"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/sparsemodel"
)

// fitLines calibrates each of several labels.
func (r *run) fitLines(c *candidate) (err error) {
	if c.held != nil && !c.logits {
		c.lines, err = calibrate.FitLines(r.ctx, r.Input.Group, c.held.Scores, c.held.T, c.held.W)
	}
	return err
}

// toLogOdds completes the spec of several labels. It builds their lines into the outputs.
func (c *candidate) toLogOdds(spec *sparsemodel.Spec, words []cell.YesNo) {
	for _, w := range words {
		spec.YesNo = append(spec.YesNo, sparsemodel.YesNo(w))
	}
	spec.Sharpness = 0
	if c.logits {
		return
	}
	line := func(k int) calibrate.Line {
		if c.lines == nil {
			return calibrate.DefaultLine
		}
		return c.lines[k]
	}
	b := spec.OutputWeights.RawMatrix()
	for i, k := range b.Ind {
		b.Data[i] *= line(k).Slope
	}
	for k, intercept := range spec.Intercept {
		spec.Intercept[k] = line(k).Slope*intercept + line(k).Shift
	}
}

// typicalLabels reports whether some rows have each label about as often as all rows do:
// within four standard deviations and one row.
func typicalLabels(signs dense.Matrix, all design.Totals) bool {
	n := float64(signs.Rows)
	for k := range signs.Cols {
		yes, share := 0.0, min(max((1+all[1+k]/all[0])/2, 0), 1)
		for i := range signs.Rows {
			yes += (1 + dense.Row(signs, i)[k]) / 2
		}
		if math.Abs(yes-n*share) > 4*math.Sqrt(n*share*(1-share))+1 {
			return false
		}
	}
	return true
}

var labelsSection = wire.Section[stored]{
	Name: "labels",
	Needed: func(s *stored) bool {
		return len(s.schema.YesNo) == len(s.schema.Targets) && len(s.schema.YesNo) > 0 && (s.lines == nil || len(s.lines) == len(s.schema.YesNo))
	},
	Layout: func(c *wire.Codec, s *stored) {
		wire.List(c, &s.schema.YesNo, 2, func(words *cell.YesNo) {
			c.String(&words.Yes)
			c.String(&words.No)
		})
		wire.List(c, &s.lines, 16, func(line *calibrate.Line) {
			c.Float(&line.Slope)
			c.Float(&line.Shift)
		})
	},
}
