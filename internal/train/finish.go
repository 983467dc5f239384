package train

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/assess/calibrate"
	"github.com/golearnelm/elm/internal/assess/drift"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/sparsemodel"
)

// A network is what a method trains.
type network interface {
	// neurons counts those that survive.
	neurons() int
	// spec returns a new spec of the features, the layer and the output weights, whose
	// scores are in the units of the encoded targets.
	spec() sparsemodel.Spec
}

// A candidate is a network, and what is known of it.
type candidate struct {
	network
	chosen    Chosen
	objective float64
	score     survey.Score
	// held are scores to learn from. Without them, what was learnt stays as it is.
	held *survey.HeldOut
	// logits tells that the scores were trained as such, and need no calibration.
	logits bool
	learnt
}

// learnt is what finishing finds in held-out scores.
type learnt struct {
	sharpness, knee, steepening float64

	positive  string
	threshold float64
	spreads   []sparsemodel.Spread
	reaches   []sparsemodel.Reach
	lines     []calibrate.Line // of several labels
}

// A solution is what a method returns.
type solution struct {
	*candidate
	// path lists the candidates that were compared, from the smallest, and point is the
	// index of the one that the solution stands for.
	path  []*candidate
	point int
	// judgedLater tells that the candidates were scored on the latest rows.
	judgedLater bool

	// Statistics, if the method has them, and otherwise the reason why not.
	statistics   *Statistics
	noStatistics string
	start        *optim.Result
}

// finish calibrates a solution, and assembles its model.
func (r *run) finish(s *solution) (*Fitted, error) {
	if err := r.learn(s); err != nil {
		return nil, err
	}
	r.noteUndecided(s.candidate)
	if len(r.lexicon.Scores) > 0 {
		s.statistics, s.noStatistics = nil, "the scores of a text are learnt from all rows at once; fit again, or leave the text out"
	}
	origin, err := r.origin()
	if err != nil {
		return nil, err
	}
	a := assembler{schema: r.schema, shares: r.shares, record: r.Record, lexicon: r.lexicon, origin: origin}
	model, err := r.modelWithBaseline(&a, s.candidate)
	if err != nil {
		return nil, err
	}
	r.report.Chosen, r.report.Score = s.chosen, s.score
	f := &Fitted{Model: model, Report: r.report, statistics: s.statistics, start: s.start, maxMemory: r.MaxMemory}
	f.noStatistics = cmp.Or(s.noStatistics, onlySummable)
	if s.statistics != nil {
		s.statistics.learnt = s.learnt
	}
	if s.path != nil {
		f.Path = &Path{a, s.path, s.point}
	}
	return f, nil
}

// learn calibrates all of a solution's candidates. A second call finds nothing new.
func (r *run) learn(s *solution) error {
	err := r.noteUnpredicted(s.candidate)
	if err == nil && r.schema.Task() == table.Regression {
		err = r.measureReach(s)
	}
	if err == nil && r.Input.Group.Size() == 1 && r.schema.Task() == table.Regression {
		// One rank alone need not measure a path's intervals in order.
		err = table.Chunks(len(s.path), 1, func(i, _, _ int) error { return r.calibrate(s.path[i]) })
	}
	for _, c := range append(s.path, s.candidate) {
		if err == nil {
			err = r.calibrate(c)
		}
	}
	return err
}

// calibrate learns from a candidate's held-out scores, and lets go of them.
func (r *run) calibrate(c *candidate) error {
	defer func() { c.held = nil }()
	switch r.schema.Task() {
	case table.Regression:
		return r.measure(c)
	case table.MultiLabel:
		return r.fitLines(c)
	}
	if c.held != nil && !c.logits {
		if err := r.fitLink(c); err != nil {
			return err
		}
	}
	return r.decide(c)
}

// An assembler has all of a model but its network.
type assembler struct {
	schema  *survey.Schema
	shares  []float64
	record  Record
	lexicon sparsemodel.Lexicon

	origin sparsemodel.Origin
	// baseline has the predictions of the candidate watched.
	baseline drift.Baseline
	watched  *candidate
}

func (a assembler) model(c *candidate) (*sparsemodel.Model, error) {
	spec, err := a.spec(c)
	if err != nil {
		return nil, err
	}
	return sparsemodel.New(spec)
}

func (a assembler) spec(c *candidate) (sparsemodel.Spec, error) {
	spec, schema := c.spec(), a.schema
	spec.Targets, spec.Classes, spec.NumericClasses = schema.Targets, schema.Classes, schema.NumericClasses
	spec.Sharpness, spec.Settings = c.sharpness, a.record.with(c.chosen)
	spec.Knee, spec.Steepening = c.knee, c.steepening
	spec.Origin, spec.Baseline = a.originOf(c), a.baselineOf(c)
	spec.Reading = sparsemodel.Reading(schema.Readings)
	spec.Positive, spec.Threshold, spec.Spreads, spec.Reaches = c.positive, c.threshold, c.spreads, c.reaches
	if c.positive != "" {
		spec.Settings["positive"] = c.positive // as the class is spelt
	}
	if c.threshold > 0 {
		spec.Settings["threshold"] = fmt.Sprint(c.threshold)
	}

	switch schema.Task() {
	case table.Regression: // the outputs go back to the targets' units
		for k, scale := range schema.Scale {
			spec.Intercept[k] = spec.Intercept[k]*scale + schema.Offset[k]
		}
		b := spec.OutputWeights.RawMatrix()
		for i, k := range b.Ind {
			b.Data[i] *= schema.Scale[k]
		}
	case table.MultiLabel:
		c.toLogOdds(&spec, schema.YesNo)
	case table.Classification:
		if c.neurons() == 0 && len(spec.Links.Features) == 0 {
			spec.Intercept, spec.Sharpness, spec.Knee, spec.Steepening = priorScores(a.shares), 1, 0, 0
		}
	}
	err := addLexicon(&spec, a.lexicon)
	return spec, err
}

// A Path is the models of several sizes that a fit compared. It is immutable.
type Path struct {
	assembler
	candidates []*candidate
	// Chosen is the index of the one that the fit chose.
	Chosen int
}

// A Point describes one of a path's models.
type Point struct {
	C, Lambda1             float64
	Neurons                int
	Objective, Score, Loss float64
}

// Points describes the models, from the smallest.
func (p *Path) Points() []Point {
	points := make([]Point, len(p.candidates))
	for i, c := range p.candidates {
		points[i] = Point{c.chosen.C, c.chosen.Lambda1, c.neurons(), c.objective, c.score.Figure, c.score.Loss}
	}
	return points
}

// Model returns the model of point i.
func (p *Path) Model(i int) (*sparsemodel.Model, error) { return p.model(p.candidates[i]) }

// priorScores returns the scores whose probabilities, at a sharpness of 1, are in
// proportion to the shares.
func priorScores(shares []float64) []float64 {
	scores, total := make([]float64, encode.Outputs(len(shares))), floats.Sum(shares)
	for k, share := range shares {
		column, sign := encode.Output(k, len(shares))
		scores[column] += sign * math.Log(max(share/total, 1e-300))
	}
	if len(shares) == 2 {
		scores[0] /= 2
	}
	return scores
}
