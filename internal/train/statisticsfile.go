package train

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/golearnelm/elm/internal/assess/interval"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/sparsemodel"
)

// The format is described in docs/model-file.md. Every release must read every
// earlier version.
var statisticsFormat = wire.Format[stored]{
	Name: "statistics", Magic: "ELMSTATS", Core: layoutCore,
	Sections: slices.Concat(encode.Sections((*stored).encoded), cell.Sections((*stored).readings), statisticsSections),
}

func (s *stored) readings() *cell.Readings { return &s.schema.Readings }

func (s *stored) encoded() []*encode.Feature {
	features := make([]*encode.Feature, len(s.features))
	for j := range features {
		features[j] = &s.features[j]
	}
	return features
}

var statisticsSections = []wire.Section[stored]{
	precisionSection, labelsSection, {
		Name:   "knee",
		Needed: func(s *stored) bool { return s.steepening != 0 },
		Layout: func(c *wire.Codec, s *stored) {
			c.Float(&s.knee)
			c.Float(&s.steepening)
		},
	}, {
		Name:   "calibration", // a model checks the values when it is made of them
		Needed: func(s *stored) bool { return s.positive != "" || s.spreads != nil },
		Layout: func(c *wire.Codec, s *stored) {
			c.String(&s.positive)
			c.Float(&s.threshold)
			wire.List(c, &s.spreads, interval.LeastSpreadBytes, func(spread *sparsemodel.Spread) { (*interval.Spread)(spread).Layout(c) })
		},
	}, {
		Name: "reaches", Skippable: true,
		Needed: func(s *stored) bool { return len(s.reaches) > 0 },
		Layout: func(c *wire.Codec, s *stored) {
			wire.List(c, &s.reaches, interval.LeastReachBytes, func(reach *sparsemodel.Reach) { (*interval.Reach)(reach).Layout(c) })
		},
	}, {
		Name:   "warm-up",
		Needed: func(s *stored) bool { return s.warmUp != nil },
		Layout: func(c *wire.Codec, s *stored) { s.layoutWarmUp(c) },
	}, {
		Name:   "recent",
		Needed: func(s *stored) bool { return s.recent != nil },
		Layout: func(c *wire.Codec, s *stored) { s.layoutRecent(c) },
	}, {
		Name: "seen_once", Skippable: true,
		Needed: func(s *stored) bool { return len(s.schema.Once) > 0 },
		Layout: func(c *wire.Codec, s *stored) {
			for _, f := range s.features {
				once := s.schema.Once[f.Name]
				c.Strings(&once)
				if c.Reading() && len(once) > 0 {
					s.schema.Once[f.Name] = once
				}
			}
		},
	}, {
		Name: "weight_column", Skippable: true,
		Needed: func(s *stored) bool { return s.weightColumn != "" },
		Layout: func(c *wire.Codec, s *stored) { c.String(&s.weightColumn) },
	}, {
		Name: "settings", Skippable: true,
		Needed: func(s *stored) bool { return len(s.record) > 0 },
		Layout: func(c *wire.Codec, s *stored) { c.Map((*map[string]string)(&s.record)) },
	},
}

// stored is statistics in a file. While they are read, they have no encoder or sums yet, and
// their layer's weights have no shape.
type stored struct {
	*Statistics
	features []encode.Feature
	packed   []float64 // the upper triangle of the sums, row by row
	rows     float64
}

func layoutCore(c *wire.Codec, s *stored) {
	wire.List(c, &s.features, encode.LeastFeatureBytes, func(f *encode.Feature) { f.Layout(c) })
	c.Strings(&s.schema.Targets)
	c.Floats(&s.schema.Offset)
	c.Floats(&s.schema.Scale)
	c.Strings(&s.schema.Classes)
	c.Bool(&s.schema.NumericClasses)
	c.Floats(&s.schema.ClassWeights)
	c.Int((*int)(&s.layer.Activation))
	c.Floats(&s.layer.Weights.Data)
	c.Floats(&s.layer.Bias)
	c.Floats(&s.packed)
	c.Int((*int)(&s.scaling))
	c.Bool(&s.schema.Intercept)
	c.Bool(&s.pruned)
	for _, v := range []*float64{&s.rows, &s.scale, &s.penalty.C, &s.penalty.Lambda1, &s.penalty.Lambda2, &s.sharpness} {
		c.Float(v)
	}
}

// WriteTo writes the statistics' file.
func (s *Statistics) WriteTo(w io.Writer) (int64, error) {
	sums, err := s.sums()
	if err != nil {
		return 0, err
	}
	return statisticsFormat.Write(w, &stored{s, s.schema.Encoder.Features(), sums.Packed(), float64(s.Rows)})
}

// ReadStatistics reads a statistics file from all of r.
func ReadStatistics(r io.Reader) (*Statistics, error) {
	s := stored{Statistics: &Statistics{schema: &survey.Schema{Once: map[string][]string{}}, record: Record{}}}
	if err := statisticsFormat.Read(r, &s); err != nil {
		return nil, err
	}
	if err := s.complete(); err != nil {
		return nil, fmt.Errorf("the file is corrupt: %w", err)
	}
	return s.Statistics, nil
}

// complete checks the statistics, and adds the parts whose sizes depend on sections.
func (s *stored) complete() (err error) {
	s.schema.Encoder, err = encode.New(s.features)
	if err != nil {
		return err
	}
	if err := errors.Join(s.schema.Check(), s.schema.Readings.Check()); err != nil {
		return err
	}
	for _, reach := range s.reaches {
		if err := interval.Reach(reach).Check(s.encoded()); err != nil {
			return err
		}
	}
	neurons, inputs, weights := len(s.layer.Bias), s.schema.Encoder.Inputs(), s.layer.Weights.Data
	if s.layer.Activation > hidden.Gaussian || s.scaling > encode.Unscaled || neurons == 0 || !(s.rows >= 0 && s.rows < 1<<53) ||
		int64(len(weights)) != int64(neurons)*int64(inputs) || !dense.Finite(weights) || !dense.Finite(s.layer.Bias) {
		return errors.New("its layer is inconsistent")
	}
	if n := int64(neurons + 1 + s.schema.Outputs()); int64(len(s.packed)) != n*(n+1)/2 || !dense.Finite(s.packed) {
		return errors.New("its sums do not suit its layer")
	}
	s.Rows, s.layer.Weights = int64(s.rows), dense.Over(weights, neurons, inputs)
	s.sums = design.Unpack(s.packed, neurons, s.schema.Outputs()).Known()
	return nil
}
