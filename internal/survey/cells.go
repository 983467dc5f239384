package survey

import (
	"context"
	"slices"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// Cells is Set for a method that encodes the features itself: X has the cells as they
// are, with each category as its index in the schema. The set's own encoder has the Owners
// of X's columns.
func (s *Survey) Cells(ctx context.Context, schema *Schema) (*Set, error) {
	verbatim := *schema
	verbatim.Encoder = schema.Encoder.Verbatim()
	return s.Set(ctx, &verbatim)
}

// IsDate reports whether a feature's cells are dates.
func (s *Schema) IsDate(f encode.Feature) bool {
	return table.Column{Categorical: len(f.Categories) > 0, Reading: s.Readings.Of(f.Name)}.IsDate()
}

// NonNegative reports, for each of a regressor's targets, whether no row of any rank has
// it below zero. It is nil for other tasks.
func (s *Survey) NonNegative(ctx context.Context, schema *Schema) ([]bool, error) {
	if schema.Task() != table.Regression {
		return nil, nil
	}
	negative := make([]float64, len(schema.Targets))
	for k, name := range schema.Targets {
		if slices.ContainsFunc(s.targets, func(t encode.Summary) bool { return t.Name == name && t.Min < 0 }) {
			negative[k] = 1
		}
	}
	err := s.in.Group.AllReduce(ctx, negative)
	never := make([]bool, len(negative))
	for k, ranks := range negative {
		never[k] = ranks == 0
	}
	return never, err
}
