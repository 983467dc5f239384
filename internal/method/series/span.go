package series

import "github.com/golearnelm/elm/internal/data/dense"

// A Span is the time that rows cover, whether or not they form series. It is the same on every rank.
type Span struct {
	// Time names the column, and TimeCell is its place in a row.
	Time     string
	TimeCell int

	frame frame
}

// Span returns that of the rows, or nil if they have too few times to test a forecast on.
func (s Search) Span() (*Span, error) {
	span, _, err := s.span()
	return span, err
}

// span also returns the pooled times, in ascending order.
func (s Search) span() (*Span, []float64, error) {
	times, err := s.Sorted(dense.Columns(s.Sample.X, s.Time, s.Time+1))
	if err != nil {
		return nil, nil, err
	}
	f, ok := newFrame(times[0], s.Columns[s.Time].Date)
	if !ok {
		return nil, nil, nil
	}
	return &Span{s.Columns[s.Time].Name, s.Time, f}, times[0], nil
}

// End returns a time just after that of the last row.
func (s *Span) End() float64 { return s.frame.end }

// Horizon returns the length of the latest period, which a forecast should be tested on.
func (s *Span) Horizon() float64 { return float64(s.frame.horizon) * s.frame.width }

// Cut returns the time at which that period starts.
func (s *Span) Cut() float64 { return s.End() - s.Horizon() }

// Within lists those of some rows whose time is neither missing nor a stray.
func (s *Span) Within(cells dense.Matrix) (rows []int) {
	for i := range cells.Rows {
		if s.holds(dense.Row(cells, i)) {
			rows = append(rows, i)
		}
	}
	return rows
}

func (s *Span) holds(row []float64) bool { return s.frame.bin(row[s.TimeCell]) >= 0 }
