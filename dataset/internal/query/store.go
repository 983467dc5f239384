package query

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/memory"
)

// A store keeps rows compactly. A cell is a varint, which is 0 before the bits of a number,
// and otherwise one more than the length of the text that follows.
type store struct {
	rows  int
	limit int64 // of the bytes

	packed [][]byte // each row, as a part of some block
	block  []byte   // the space that is not yet used
	bytes  float64
	row    []byte
}

const (
	blockBytes       = 64 << 10
	sliceHeaderBytes = 24
)

func (s *store) add(r *layout.Row) error {
	s.row = s.row[:0]
	for i := range r.Cells {
		if v, ok := r.Number(i); ok {
			s.row = binary.LittleEndian.AppendUint64(append(s.row, 0), math.Float64bits(v))
		} else {
			text := r.Text(i)
			s.row = append(binary.AppendUvarint(s.row, uint64(len(text))+1), text...)
		}
	}
	s.rows++
	s.bytes += float64(len(s.row) + sliceHeaderBytes)
	if len(s.row) > len(s.block) {
		fewer := errors.New("select fewer rows or columns")
		err := memory.Check(fmt.Sprintf("keeping the first %d rows of the query", s.rows), s.bytes, s.limit,
			advice.Errorf("%w, or raise %v", fewer, advice.Option("max-memory")), fewer)
		if err != nil {
			return err
		}
		s.block = make([]byte, max(blockBytes, len(s.row)))
	}
	n := copy(s.block, s.row)
	s.packed, s.block = append(s.packed, s.block[:n]), s.block[n:]
	return nil
}

// fill appends the cells of row i to r.
func (s *store) fill(r *layout.Row, i int) {
	for rest := s.packed[i]; len(rest) > 0; {
		mark, n := binary.Uvarint(rest)
		rest = rest[n:]
		if mark == 0 {
			r.AppendFloat(math.Float64frombits(binary.LittleEndian.Uint64(rest)))
			rest = rest[8:]
		} else {
			r.AppendText(rest[:mark-1])
			rest = rest[mark-1:]
		}
	}
}
