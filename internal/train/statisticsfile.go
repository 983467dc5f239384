package train

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/internal/wire"
	v1 "github.com/golearnelm/elm/internal/wire/v1"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/sparsemodel"
)

// The format is described in docs/model-file.md. Every release must read every
// earlier version.
var statisticsFormat = wire.Format{Name: "statistics", Magic: "ELMSTATS"}

// statisticsSections are the parts of the statistics that version 2 adds.
var statisticsSections = []wire.Section[stored]{precisionSection, labelsSection, {
	Name:   "tails",
	Needed: func(s *stored) bool { return slices.ContainsFunc(s.features, encode.Feature.Awkward) },
	Layout: func(c *wire.Codec, s *stored) {
		for j := range s.features {
			s.features[j].LayoutTails(c)
		}
	},
}, {
	Name: "tables",
	Needed: func(s *stored) bool {
		return slices.ContainsFunc(s.features, func(f encode.Feature) bool { return len(f.Tables) > 0 })
	},
	Layout: func(c *wire.Codec, s *stored) {
		for j := range s.features {
			tabled.Layout(c, &s.features[j].Tables)
			c.Float(&s.features[j].Typical)
		}
	},
}, {
	Name:   "knee",
	Needed: func(s *stored) bool { return s.steepening != 0 },
	Layout: func(c *wire.Codec, s *stored) {
		c.Float(&s.knee)
		c.Float(&s.steepening)
	},
}, {
	Name:   "warm-up",
	Needed: func(s *stored) bool { return s.warmUp != nil },
	Layout: func(c *wire.Codec, s *stored) { s.layoutWarmUp(c) },
}, {
	Name:   "recent",
	Needed: func(s *stored) bool { return s.recent != nil },
	Layout: func(c *wire.Codec, s *stored) { s.layoutRecent(c) },
}}

// stored is statistics in a file. While they are read, they have features, but no
// encoder, layer or sums yet.
type stored struct {
	*Statistics
	features []encode.Feature
}

// WriteTo writes the statistics' file, in the oldest version that holds them.
func (s *Statistics) WriteTo(w io.Writer) (int64, error) {
	sums, err := s.sums()
	if err != nil {
		return 0, err
	}
	file, err := statisticsFormat.Marshal(s.toV1(sums).Layout, wire.EncodeSections(statisticsSections, &stored{s, s.schema.Encoder.Features()}))
	if err != nil {
		return 0, err
	}
	n, err := w.Write(file)
	return int64(n), err
}

// ReadStatistics reads a statistics file from all of r.
func ReadStatistics(r io.Reader) (*Statistics, error) {
	var body v1.Statistics
	sections, err := statisticsFormat.Unmarshal(r, body.Layout)
	if err != nil {
		return nil, err
	}
	s := fromV1(&body)
	err = wire.DecodeSections(statisticsSections, sections, s)
	if err == nil {
		err = s.complete(&body)
	}
	if err != nil {
		return nil, fmt.Errorf("the file is corrupt: %w", err)
	}
	return s.Statistics, nil
}

func (s *Statistics) toV1(sums *design.Sums) *v1.Statistics {
	schema := s.schema
	body := &v1.Statistics{
		Targets: schema.Targets, Offset: schema.Offset, Scale: schema.Scale, Intercept: schema.Intercept,
		Classes: schema.Classes, NumericClasses: schema.NumericClasses, ClassWeights: schema.ClassWeights,
		Activation: int(s.layer.Activation), InputWeights: s.layer.Weights.Data, Biases: s.layer.Bias, Sums: sums.Packed(),
		Scaling: int(s.scaling), Pruned: s.pruned, Rows: float64(s.Rows), WeightScale: s.scale, Sharpness: s.sharpness,
		C: s.penalty.C, Lambda1: s.penalty.Lambda1, Lambda2: s.penalty.Lambda2, Settings: schema.Readings.StoredIn(s.storedIn(s.record)),
	}
	for _, f := range schema.Encoder.Features() {
		body.Features = append(body.Features, v1.Feature{Name: f.Name, Categories: f.Categories, Fill: f.Fill, Offset: f.Offset, Scale: f.Scale})
	}
	return body
}

func fromV1(body *v1.Statistics) *stored {
	s := &stored{Statistics: &Statistics{
		Rows: int64(body.Rows), weightColumn: body.Settings["weight_column"], // the only place where version 1 has it
		scaling: encode.Scaling(body.Scaling), scale: body.WeightScale, pruned: body.Pruned, learnt: learnt{sharpness: body.Sharpness},
		penalty: optim.Penalty{C: body.C, Lambda1: body.Lambda1, Lambda2: body.Lambda2}, record: body.Settings,
		schema: &survey.Schema{
			Targets: body.Targets, Offset: body.Offset, Scale: body.Scale, Intercept: body.Intercept,
			Classes: body.Classes, NumericClasses: body.NumericClasses, ClassWeights: body.ClassWeights,
			Readings: cell.ParseReadings(body.Settings[cell.ReadingsKey]),
		},
	}}
	for _, f := range body.Features {
		s.features = append(s.features, encode.Feature{Name: f.Name, Categories: f.Categories, Fill: f.Fill, Offset: f.Offset, Scale: f.Scale})
	}
	return s
}

// complete checks the statistics, and adds the parts whose sizes depend on sections.
func (s *stored) complete(body *v1.Statistics) (err error) {
	s.schema.Encoder, err = encode.New(s.features)
	if err != nil {
		return err
	}
	if err := errors.Join(s.schema.Check(), s.takeFrom(s.record)); err != nil {
		return err
	}
	neurons, inputs, activation := len(body.Biases), s.schema.Encoder.Inputs(), hidden.Activation(body.Activation)
	if activation > hidden.Gaussian || s.scaling > encode.Unscaled || neurons == 0 || !(body.Rows >= 0 && body.Rows < 1<<53) ||
		int64(len(body.InputWeights)) != int64(neurons)*int64(inputs) || !dense.Finite(body.InputWeights) || !dense.Finite(body.Biases) {
		return errors.New("its layer is inconsistent")
	}
	if n := int64(neurons + 1 + s.schema.Outputs()); int64(len(body.Sums)) != n*(n+1)/2 || !dense.Finite(body.Sums) {
		return errors.New("its sums do not suit its layer")
	}
	s.layer = hidden.Layer{Activation: activation, Precision: s.layer.Precision, Weights: dense.Over(body.InputWeights, neurons, inputs), Bias: body.Biases}
	s.sums = design.Unpack(body.Sums, neurons, s.schema.Outputs()).Known()
	return nil
}

// learntKey is the entry of the settings that carries what was learnt besides the
// sharpness. Readers of version 1 can do without it, so it is no section.
const learntKey = "(learnt)"

func (l *learnt) layout(c *wire.Codec) {
	const spreadBytes = 5
	c.String(&l.positive)
	c.Float(&l.threshold)
	wire.List(c, &l.spreads, spreadBytes, func(s *sparsemodel.Spread) {
		for _, list := range []*[]float64{&s.Predictions, &s.Scales, &s.Coverages, &s.Multiples} {
			c.Floats(list)
		}
		c.Bool(&s.NonNegative)
	})
}

func (l learnt) storedIn(record Record) Record {
	if l.positive == "" && l.spreads == nil {
		return record
	}
	stored := Record{learntKey: base64.StdEncoding.EncodeToString(wire.Encode(l.layout))}
	maps.Copy(stored, record)
	return stored
}

// takeFrom undoes storedIn. A model checks the values when it is made of them.
func (l *learnt) takeFrom(record Record) error {
	text, ok := record[learntKey]
	if !ok {
		return nil
	}
	delete(record, learntKey)
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || wire.Decode(data, l.layout) != nil {
		return errors.New("its calibration is malformed")
	}
	return nil
}
