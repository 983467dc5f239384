package golearnelm

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/golearnelm/elm/internal/dense"
	"github.com/golearnelm/elm/internal/hidden"
	"github.com/golearnelm/elm/internal/pipeline"
	"github.com/golearnelm/elm/internal/wire"
)

// Every release must read every earlier version of this format.
var statisticsFormat = wire.Format{Name: "statistics", Magic: "ELMSTATS", Version: 1}

// layout visits the statistics for a file. After reading, call the function that
// it returns, which completes and checks them.
func (s *Statistics) layout(c *wire.Codec, sums *pipeline.Sums) (finish func() error) {
	layer := &s.plan.layer
	activation, scaling, rows := int(layer.Activation), int(s.scaling), float64(s.rows)
	finishSchema := s.plan.schema.Layout(c)
	c.Int(&activation)
	c.Floats(&layer.Weights.Data)
	c.Floats(&layer.Bias)
	finishSums := sums.Layout(c)
	c.Int(&scaling)
	c.Bool(&s.intercept)
	c.Bool(&s.pruned)
	numbers := []*float64{&rows, &s.scale, &s.penalty.C, &s.penalty.Lambda1, &s.penalty.Lambda2, &s.sharpness}
	for _, v := range numbers {
		c.Float(v)
	}
	c.Map(&s.plan.settings)

	return func() error {
		if err := finishSchema(); err != nil {
			return err
		}
		neurons, inputs := len(layer.Bias), s.plan.schema.Encoder.Inputs()
		if Activation(activation) > Gaussian || Scaling(scaling) > NoScaling || neurons == 0 || !(rows >= 0 && rows < 1<<53) ||
			int64(len(layer.Weights.Data)) != int64(neurons)*int64(inputs) || !dense.Finite(layer.Weights.Data) || !dense.Finite(layer.Bias) {
			return errors.New("its layer is inconsistent")
		}
		layer.Activation, layer.Weights = hidden.Activation(activation), dense.Over(layer.Weights.Data, neurons, inputs)
		s.scaling, s.rows = Scaling(scaling), int64(rows)
		s.setSums(sums)
		return finishSums(neurons, s.plan.schema.Outputs())
	}
}

// Save writes the statistics to a file. If it fails, an earlier file at that path
// stays whole.
func (s *Statistics) Save(path string) error {
	if !s.valid() {
		return prefixed(errNoStatistics)
	}
	file, err := statisticsFormat.Frame(wire.Encode(func(c *wire.Codec) { s.layout(c, s.sums()) }))
	if err == nil {
		err = wire.SaveFile(path, bytes.NewReader(file))
	}
	return prefixed(err)
}

// LoadStatistics reads statistics from a file. It refuses one that is truncated,
// altered, larger than 2 GiB or of a newer format.
func LoadStatistics(path string) (*Statistics, error) {
	s, err := wire.LoadFile(path, func(r io.Reader) (*Statistics, error) {
		body, err := statisticsFormat.Unframe(r)
		if err != nil {
			return nil, err
		}
		return decodeStatistics(body)
	})
	return s, prefixed(err)
}

func decodeStatistics(body []byte) (*Statistics, error) {
	s := &Statistics{plan: blueprint{schema: new(pipeline.Schema)}}
	var finish func() error
	err := wire.Decode(body, func(c *wire.Codec) { finish = s.layout(c, new(pipeline.Sums)) })
	if err == nil {
		err = finish()
	}
	if err != nil {
		return nil, fmt.Errorf("the file is corrupt: %w", err)
	}
	return s, nil
}
