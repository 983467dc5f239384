package survey

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/calendar"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/network/tabled"
)

// cycleKnots are the knots of each cycle for a layer that is drawn: one for every two hours,
// every day and every month. More would leave each input too few neurons.
var cycleKnots = [...][]float64{
	calendar.TimeOfDay:  floats.Span(make([]float64, 13), 0, 1),
	calendar.Weekday:    floats.Span(make([]float64, 7), 0, 6),
	calendar.TimeOfYear: floats.Span(make([]float64, 13), 0, 1),
}

// addCalendars gives tables to the dates that show a cycle: one for each cycle, and one that
// runs straight from the first date to the last. The columns are those of the schema.
func (s *Survey) addCalendars(ctx context.Context, schema *Schema, columns []encode.Summary) error {
	const meanSquare = 2.0 / 3 // of a table's inputs together
	features := slices.Clone(schema.Encoder.Features())
	for j, column := range columns {
		if !schema.IsDate(features[j]) || column.Min == column.Max {
			continue
		}
		dates, err := s.sampledDates(column)
		if err != nil {
			return err
		}
		shown := make([]float64, len(cycleKnots))
		for _, cycle := range calendar.Cycles(dates) {
			shown[cycle] = 1
		}
		if err := s.in.Group.AllReduce(ctx, shown); err != nil {
			return err
		}
		var tables []tabled.Table
		for cycle, ranks := range shown {
			if ranks > 0 {
				tables = append(tables, tabled.Table{Of: calendar.Aspect(cycle), Knots: cycleKnots[cycle]})
			}
		}
		if len(tables) > 0 {
			s.Spread = math.Sqrt(s.Spread*s.Spread + meanSquare*float64(len(tables)))
			tables = append(tables, tabled.Table{Knots: column.Ends()})
			features[j] = encode.Feature{Name: column.Name, Tables: tables, Typical: column.Mean}
		}
	}
	var err error
	schema.Encoder, err = encode.New(features)
	return err
}

// sampledDates returns this rank's sampled values of a column, and the least and the greatest
// of all ranks, in ascending order.
func (s *Survey) sampledDates(column encode.Summary) ([]float64, error) {
	sampled, err := s.sampledColumns([]int{s.featureIndex(column.Name)}, 1)
	dates := append(slices.DeleteFunc(sampled.Data, math.IsNaN), column.Min, column.Max)
	dense.Sort(dates)
	return dates, err
}
