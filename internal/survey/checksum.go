package survey

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/bits"
	"strings"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/csr"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/parallel"
)

// checksum adds up the hashes of some rows. A row's is made of the sum of its cells', each of
// which goes by its column's name, and by its number or its text. A zero adds nothing, so sparse
// rows have the hash of their dense form.
func checksum(t table.Table, rows []int) (sum uint64, err error) {
	columns := t.Columns()
	h, all := make(rowHasher, len(columns)), make([]int, len(columns))
	for j, c := range columns {
		all[j], h[j] = j, newColumnHasher(c)
	}
	read, err := t.Reader(all)
	if err != nil {
		return 0, err
	}
	chunk := max(1<<15/len(columns), 256)
	sums, sparse := make([]uint64, (len(rows)+chunk-1)/chunk), table.SparseOf(t)
	err = table.Chunks(len(rows), chunk, func(part, lo, hi int) error {
		var sum uint64
		if sparse != nil {
			sums[part] = h.ofFilled(sparse.Cells, rows[lo:hi])
			return nil
		}
		cells := make([]float64, len(all))
		for _, i := range rows[lo:hi] {
			if err := read(cells, i); err != nil {
				return err
			}
			sum += h.of(cells)
		}
		sums[part] = sum
		return nil
	})
	for _, part := range sums {
		sum += part
	}
	return sum, err
}

type rowHasher []columnHasher

func (h rowHasher) of(cells []float64) uint64 {
	var row uint64
	for j, v := range cells {
		row += h[j].of(v)
	}
	return mix(row)
}

// ofFilled is the checksum of sparse rows. An omitted cell is a column's first category.
func (h rowHasher) ofFilled(cells *csr.Matrix, rows []int) (sum uint64) {
	var empty uint64
	for j := range h {
		empty += h[j].of(0)
	}
	for _, i := range rows {
		row, filled := empty, cells.Row(i)
		for k, j := range filled.Columns {
			row += h[j].of(filled.Values[k]) - h[j].of(0)
		}
		sum += mix(row)
	}
	return sum
}

type columnHasher struct {
	name       uint64
	categories []uint64 // nil for numbers
}

func newColumnHasher(c table.Column) columnHasher {
	h := columnHasher{name: mix(hashText(c.Name)) | 1}
	for _, text := range c.Categories {
		if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") { // as each format spells them
			text = strings.ToLower(text)
		}
		hash := mix(h.name ^ hashText(text))
		if text == cell.Unknown {
			hash = h.name
		}
		h.categories = append(h.categories, hash)
	}
	return h
}

// of hashes a cell. A blank has the hash of the column's name.
func (h *columnHasher) of(v float64) uint64 {
	if math.IsNaN(v) {
		return h.name
	}
	if h.categories != nil && uint(int(v)) < uint(len(h.categories)) {
		return h.categories[int(v)]
	}
	high, low := bits.Mul64(h.name, math.Float64bits(v+0)) // Adding 0 turns −0 into 0.
	return high ^ low
}

// hashText is 64-bit FNV-1a.
func hashText(text string) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * 1099511628211
	}
	return hash
}

// mix is the finaliser of Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators".
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// PooledSum adds up the sums of all ranks' digests.
func PooledSum(ctx context.Context, group parallel.Reducer, sum uint64) (uint64, error) {
	halves := []float64{float64(sum >> 32), float64(uint32(sum))}
	err := group.AllReduce(ctx, halves)
	return uint64(halves[0])<<32 + uint64(halves[1]), err
}

// Checksum returns the text that a model keeps of a digest's sum. That is hashed again, or the
// difference between two models' would be that of the rows by which they differ.
func Checksum(sum uint64) string {
	hash := sha256.Sum256(binary.LittleEndian.AppendUint64(nil, sum))
	return hex.EncodeToString(hash[:8])
}
