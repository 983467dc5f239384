package tabled

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/calendar"
	"github.com/golearnelm/elm/internal/kernel"
)

func inputsOf(t *testing.T, e *Encoder, row ...float64) []float64 {
	t.Helper()
	entries, err := e.Append(nil, row)
	if err != nil {
		t.Fatal(err)
	}
	inputs := make([]float64, e.Inputs())
	for _, entry := range entries {
		inputs[entry.Row-1] += float64(entry.Weight)
	}
	return inputs
}

func TestInputs(t *testing.T) {
	const near = 1 + 1e-12 // to 1, and equal to it in float32
	e, err := NewEncoder([]Feature{
		{Name: "kind", Categories: 3, Tables: []Table{{Knots: []float64{0, 2}}}},
		{Name: "x", Tables: []Table{{Knots: []float64{-1, 1, near, 1e200}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	nan := math.NaN()
	kernel.Each(func(set kernel.Set) {
		for _, c := range [][]float64{
			{0, -math.MaxFloat64, 1, 0, 0, 1, 0, 0, 0, 0},
			{1, -0.5, 0, 0, 0, 0.75, 0.25, 0, 0, 0},
			{2, 1, 0, 1, 0, 0, 1, 0, 0, 0},
			{2, 1 - 1e-12, 0, 1, 0, 0, 1, 0, 0, 0},
			{2, near, 0, 1, 0, 0, 0, 1, 0, 0},
			{2, 0.5e200, 0, 1, 0, 0, 0, 0.5, 0.5, 0},
			{2, math.MaxFloat64, 0, 1, 0, 0, 0, 0, 1, 0},
			{nan, nan, 0, 0, 1, 0, 0, 0, 0, 1},
		} {
			if got := inputsOf(t, e, c[:2]...); !slices.Equal(got, c[2:]) {
				t.Errorf("%v: the row %v has the inputs %v, want %v", set, c[:2], got, c[2:])
			}
		}
	})
	for name, row := range map[string][]float64{"kind": {0.5, 0}, "x": {0, math.Inf(-1)}} {
		if _, err := e.Append(nil, row); err == nil || !strings.Contains(err.Error(), `"`+name+`"`) {
			t.Errorf("the row %v gives the error %v", row, err)
		}
	}
}

// TestInterpolation uses that the knots' own values interpolate to the cell.
func TestInterpolation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var features []Feature
	var knots, row []float64
	for range 2*atOnce + 3 {
		list := floats.Span(make([]float64, 2+random.IntN(50)), 0, 1)
		features = append(features, Feature{Tables: []Table{{Knots: list}}})
		knots, row = append(append(knots, list...), 0), append(row, random.Float64())
	}
	e, err := NewEncoder(features)
	if err != nil {
		t.Fatal(err)
	}
	inputs := inputsOf(t, e, row...)
	for j, f := range features {
		n := Inputs(f.Tables)
		if got := floats.Dot(inputs[:n], knots[:n]); math.Abs(got-row[j]) > 1e-7 {
			t.Errorf("cell %d is %v, but interpolates to %v", j, row[j], got)
		}
		inputs, knots = inputs[n:], knots[n:]
	}
}

func TestBadTablesAreRefused(t *testing.T) {
	one := Table{Knots: []float64{0}}
	for want, f := range map[string]Feature{
		"0 tables":      {},
		"2 tables":      {Categories: 2, Tables: []Table{one, one}},
		"0 knots":       {Tables: []Table{{}}},
		"must ascend":   {Tables: []Table{{Knots: []float64{1, 1}}}},
		"knot NaN":      {Tables: []Table{{Knots: []float64{math.NaN()}}}},
		"not the index": {Categories: 2, Tables: []Table{{Knots: []float64{2}}}},
		"aspect 9":      {Tables: []Table{{Of: 9, Knots: one.Knots}}},
		"aspect 2":      {Categories: 2, Tables: []Table{{Of: calendar.Weekday}}},
	} {
		if _, err := NewEncoder([]Feature{f}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestShorten(t *testing.T) {
	weights := []float64{-3.99999, 0.1, 1e-9, 2.5}
	short := slices.Clone(weights)
	Shorten(short)
	for i, w := range short {
		if count := w / Unit(short); count != float64(int16(count)) || math.Abs(w-weights[i]) > 4*0x1p-14 {
			t.Errorf("%v became %v, which is %v units", weights[i], w, count)
		}
	}
}
