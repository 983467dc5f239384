package survey

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
)

// checkExposure returns an error unless the exposure, if there is one, is a numeric feature.
func (in Input) checkExposure(features []table.Column) error {
	j := slices.IndexFunc(features, func(c table.Column) bool { return c.Name == in.Exposure })
	switch setting := advice.Setting("ExposureColumn"); {
	case in.Exposure == "":
	case j < 0:
		return advice.Errorf("%v names %q, but that is not among the data's features", setting, in.Exposure)
	case features[j].Categorical || features[j].IsDate():
		return advice.Errorf("%v names %q, which must have plain numbers", setting, in.Exposure)
	}
	return nil
}

// A rowCheck refuses a row of positive weight that does not suit the quantity to predict.
type rowCheck func(row int, targets []float64) error

// rowCheck returns that of a table which follows so many rows, or nil if all rows suit.
func (in Input) rowCheck(t table.Table, targets []table.Column, first int) (rowCheck, error) {
	if in.Exposure == "" && !in.NonNegative {
		return nil, nil
	}
	read, err := table.Reader(func([]float64, int) error { return nil }), error(nil)
	if in.Exposure != "" {
		read, err = table.Select(t, []table.Column{{Name: in.Exposure}})
	}
	exposure := []float64{1}
	return func(row int, values []float64) error {
		for k, y := range values {
			if y < 0 && in.NonNegative {
				return advice.Errorf("row %d, column %q: the target is %v, but this %v takes no negative count or amount", first+row+1, targets[k].Name, y, advice.Setting("Loss"))
			}
		}
		if err := read(exposure, row); err != nil {
			return err
		}
		if e := exposure[0]; !(e >= 1/maxWeight && e <= maxWeight) {
			return fmt.Errorf("row %d, column %q: the exposure is %v, but must be positive, from %g to %g", first+row+1, in.Exposure, e, 1/maxWeight, maxWeight)
		}
		return nil
	}, err
}

// A Shape describes a target that is often zero, and never negative.
type Shape struct {
	Column string
	// Zeros is their share. Counts tells that the other values are small and whole.
	Zeros  float64
	Counts bool
}

// Shapes returns those of a regressor's targets that look like counts, or like amounts with many zeros.
func (s *Survey) Shapes() (shapes []Shape) {
	const (
		countZeros, amountZeros = 0.05, 0.15
		smallCount              = 50  // on average; larger whole numbers are rounded amounts
		leastDispersion         = 0.8 // the variance over the mean, which for counts of events is about 1 or more
	)
	for k := 0; k < len(s.pooledTargets) && s.task == table.Regression; k++ {
		t := &s.pooledTargets[k]
		shape := Shape{Column: t.Name, Zeros: t.ZeroShare()}
		if t.Min != 0 || t.Max <= 1 || shape.Zeros < countZeros {
			continue
		}
		shape.Counts = t.Mean < smallCount*(1-shape.Zeros) && s.sampleIsWhole(t.Column)
		if shape.Counts && t.MeanSquare(t.Mean) < leastDispersion*t.Mean {
			continue
		}
		if shape.Counts || shape.Zeros >= amountZeros {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func (s *Survey) sampleIsWhole(c table.Column) bool {
	read, err := table.Select(s.sampleTable(), []table.Column{c})
	values := make([]float64, len(s.sample.index))
	for i := 0; i < len(values) && err == nil; i++ {
		err = read(values[i:i+1], i)
	}
	return err == nil && cell.AllWhole(values)
}
