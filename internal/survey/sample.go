package survey

import (
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// sampleTable returns the sampled rows: their features, their targets and their weights.
func (s *Survey) sampleTable() table.Table {
	header := slices.Concat(encode.Columns(s.features), encode.Columns(s.targets), []table.Column{{Name: s.in.weightColumn()}})
	if s.sample.source == nil {
		return s.sample.table(header)
	}
	return sampledRows{header, &s.sample, len(s.features)}
}

// sampledRows is a sample whose features are still in the table that they came from.
type sampledRows struct {
	header   []table.Column
	sample   *reservoir
	features int
}

func (t sampledRows) Columns() []table.Column { return t.header }

func (t sampledRows) Rows() int { return len(t.sample.index) }

func (t sampledRows) Reader(columns []int) (table.Reader, error) {
	var features []table.Column
	for _, j := range columns {
		if j < t.features {
			features = append(features, t.header[j])
		}
	}
	read, err := table.Select(t.sample.source, features)
	index, labels := t.sample.index, dense.Over(t.sample.cells, t.Rows(), len(t.header)-t.features)
	if len(features) == len(columns) {
		return func(dst []float64, row int) error { return read(dst, index[row]) }, err
	}
	return func(dst []float64, row int) (err error) {
		n := len(features)
		if n > 0 {
			err = read(dst, index[row])
		}
		for k, j := range slices.Backward(columns) { // The features move up to their places.
			if j < t.features {
				n--
				dst[k] = dst[n]
			} else {
				dst[k] = dense.Row(labels, row)[j-t.features]
			}
		}
		return err
	}, err
}

// sampledColumns returns some columns of sampleTable, each as a row, with the cells of every step'th row.
func (s *Survey) sampledColumns(columns []int, step int) (dense.Matrix, error) {
	t := s.sampleTable()
	read, err := t.Reader(columns)
	if err != nil {
		return dense.Matrix{}, err
	}
	m := dense.New(len(columns), (t.Rows()+step-1)/step)
	return m, table.Chunks(m.Cols, 1024, func(_, lo, hi int) error {
		cells := make([]float64, len(columns))
		for i := lo; i < hi; i++ {
			if err := read(cells, i*step); err != nil {
				return err
			}
			for k, v := range cells {
				m.Data[k*m.Stride+i] = v
			}
		}
		return nil
	})
}

// featureIndex returns the place of a feature among this rank's.
func (s *Survey) featureIndex(name string) int {
	return slices.IndexFunc(s.features, func(own encode.Summary) bool { return own.Name == name })
}

// ReleaseRows lets go of the input's rows and of the sample. Only the survey's figures are left.
func (s *Survey) ReleaseRows() { s.in.Table, s.in.Source, s.sample = nil, nil, reservoir{} }
