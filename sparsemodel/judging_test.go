package sparsemodel_test

import (
	"bytes"
	"encoding/base64"
	"math"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/sparsemodel"
)

func TestLabelsFollowTheThreshold(t *testing.T) {
	s := shape{sparsemodel.Tanh, mixed, 12, 2}
	x := s.rows(200, 0.1)
	p := must(s.model().BatchProbabilities(x))
	for positive, class := range s.spec().Classes {
		spec := s.spec()
		spec.Positive, spec.Threshold = class, p.At(7, positive) // so that one row is on it
		m := must(read(fileOf(must(sparsemodel.New(spec)))))
		if label, threshold := m.Threshold(); label != class || threshold != spec.Threshold {
			t.Fatalf("it has the threshold %v for %q", threshold, label)
		}
		labels := must(m.BatchLabels(x))
		for i, label := range labels {
			if (label == class) != (p.At(i, positive) >= spec.Threshold) || label != must(m.Label(x.RawRowView(i))) {
				t.Fatalf("row %d is %q at a probability of %v for %q", i, label, p.At(i, positive), class)
			}
		}
		if slices.Equal(labels, must(s.model().BatchLabels(x))) {
			t.Error("the threshold changes no label")
		}
	}
}

func spreadOut(s shape) sparsemodel.Spec {
	spec := s.spec()
	spread := sparsemodel.Spread{Predictions: []float64{0, 10}, Scales: []float64{1, 3}, Coverages: []float64{0, 0.9}, Multiples: []float64{0, 3}}
	spec.Spreads = []sparsemodel.Spread{spread, spread}
	spec.Spreads[1].NonNegative = true
	return spec
}

func TestIntervalsAreSaved(t *testing.T) {
	s := shape{sparsemodel.Tanh, mixed, 3, 0}
	m := must(read(fileOf(must(sparsemodel.New(spreadOut(s))))))
	if !reflect.DeepEqual(m.Settings(), s.spec().Settings) {
		t.Errorf("it has the settings %v", m.Settings())
	}
	lower, upper, predictions := make([]float64, 2), make([]float64, 2), []float64{5, 2.5}
	must(0, m.Intervals(lower, upper, predictions, 0.6))
	if !floats.EqualApprox(slices.Concat(lower, upper), []float64{1, 0, 9, 5.5}, 1e-12) {
		t.Errorf("the intervals are from %v to %v", lower, upper)
	}
	refused(t, "a high coverage", m.Intervals(lower, upper, predictions, 0.95), "at most 0.9")
	refused(t, "a percentage", m.Intervals(lower, upper, predictions, 90), "between 0 and 1")
	refused(t, "short slices", m.Intervals(lower[:1], upper, predictions, 0.5), "2 outputs")
	refused(t, "a classifier", shape{classes: 2}.model().Intervals(nil, nil, nil, 0.5), "classifier")
	refused(t, "an old model", must(sparsemodel.Load("../testdata/models/v1-quakes.elm")).Intervals(nil, nil, nil, 0.9), "train it again")
}

func TestBadThresholdsAndSpreadsAreRefused(t *testing.T) {
	for cause, spoil := range map[string]func(*sparsemodel.Spec){
		"one of two classes":  func(s *sparsemodel.Spec) { s.Threshold = 0.5 },
		"one for each target": func(s *sparsemodel.Spec) { s.Spreads = s.Spreads[:1] },
		"ascending":           func(s *sparsemodel.Spec) { s.Spreads[0].Predictions = []float64{1, 0} },
		"each with a value":   func(s *sparsemodel.Spec) { s.Spreads[1].Multiples = nil },
	} {
		spec := spreadOut(shape{sparsemodel.Tanh, mixed, 3, 0})
		spoil(&spec)
		refused(t, "a spec", failure(sparsemodel.New(spec)), cause)
	}
	spec := shape{classes: 2}.spec()
	spec.Positive, spec.Threshold = "class0", math.NaN()
	refused(t, "NaN", failure(sparsemodel.New(spec)), "from 0 to 1")
}

func TestEffectsAddUp(t *testing.T) {
	for activation := sparsemodel.Sigmoid; activation <= sparsemodel.Power; activation++ {
		s := shape{activation, mixed, 20, 3}
		m, x := s.model(), s.rows(20, 0.2)
		typical, base, scores, effects := m.TypicalRow(), make([]float64, 3), make([]float64, 3), make([]float64, len(mixed))
		must(0, m.Scores(base, typical))
		for i := range 20 {
			row, k := x.RawRowView(i), i%3
			row[2] = typical[2]
			must(0, m.Scores(scores, row))
			must(0, m.Explain(effects, row, k))
			if !(math.Abs(floats.Sum(effects)-(scores[k]-base[k])) < 1e-9) || effects[2] != 0 {
				t.Errorf("%v: the effects %v are for a difference of %v", activation, effects, scores[k]-base[k])
			}
		}
		refused(t, "a fourth output", m.Explain(effects, typical, 3), "no output 3")
		refused(t, "few effects", m.Explain(effects[:1], typical, 0), "6 features")
	}
}

func TestEffectsOfALinearModelAreItsTerms(t *testing.T) {
	s := shape{sparsemodel.Power, mixed, 8, 0}
	spec := s.spec()
	spec.Degree = 1
	m, row := must(sparsemodel.New(spec)), []float64{2, 1, math.NaN(), math.NaN(), 0, -3}
	effects, base, scores := make([]float64, len(row)), make([]float64, 2), make([]float64, 2)
	must(0, m.Explain(effects, row, 1))
	must(0, m.Scores(base, m.TypicalRow()))
	for j, cell := range row {
		one := m.TypicalRow()
		one[j] = cell
		must(0, m.Scores(scores, one))
		if term := scores[1] - base[1]; !(math.Abs(effects[j]-term) < 1e-12) {
			t.Errorf("feature %d has the effect %v, and the term %v", j, effects[j], term)
		}
	}
}

// FuzzSpreads gets past the checksum and the base64, to the list of spreads.
func FuzzSpreads(f *testing.F) {
	file := fileOf(must(sparsemodel.New(spreadOut(shape{sparsemodel.Tanh, mixed, 1, 0}))))
	entry := regexp.MustCompile(`[A-Za-z0-9+/]{160,}=*`).Find(file)
	entry = entry[len(entry)%4:] // a byte of its length may pass for a letter
	seed := must(base64.StdEncoding.DecodeString(string(entry)))
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		data = append(data, make([]byte, len(seed))...)[:len(seed)]
		m, err := read(framed(bytes.Replace(bodyOf(file), entry, base64.StdEncoding.AppendEncode(nil, data), 1)))
		if err != nil {
			if bytes.Equal(data, seed) {
				t.Fatal(err)
			}
			return
		}
		lower, upper := make([]float64, 2), make([]float64, 2)
		if m.Intervals(lower, upper, []float64{1, -1}, 0.5) == nil && (lower[0] > 1 || upper[0] < 1 || lower[1] > -1 || upper[1] < -1) {
			t.Errorf("the intervals from %v to %v miss their predictions", lower, upper)
		}
	})
}
