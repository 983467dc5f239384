package parquet_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	library "github.com/parquet-go/parquet-go"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/dataset/parquet"
)

// A kind makes the cells of one column: as Parquet stores them, and as CSV does.
type kind struct {
	node library.Node
	cell func(*rand.Rand) (stored, text any)
}

var (
	floats = kind{library.Leaf(library.DoubleType), func(r *rand.Rand) (any, any) { v := math.Round(r.NormFloat64()*1e4) / 1e3; return v, v }}
	counts = kind{library.Encoded(library.Int(64), &library.RLEDictionary), func(r *rand.Rand) (any, any) { n := r.Int64N(100); return n, n }}
	words  = kind{library.Encoded(library.String(), &library.RLEDictionary), func(r *rand.Rand) (any, any) { w := fmt.Sprint("kind", r.IntN(8)); return w, w }}
	dates  = kind{library.Timestamp(library.Millisecond), func(r *rand.Rand) (any, any) {
		t := time.Unix(1e9+r.Int64N(1e9), 0).UTC()
		return t.UnixMilli(), t.Format(time.DateTime)
	}}
)

// write saves 50,000 rows of 12 columns in both formats.
func write(b *testing.B, kinds []kind) (folder string) {
	const rows, width = 50_000, 12
	var packed, text bytes.Buffer
	fields, rng := library.Group{}, rand.New(rand.NewPCG(1, 2))
	for j := range width {
		name := string(rune('a' + j))
		fields[name] = library.Optional(kinds[j%len(kinds)].node)
		text.WriteString(name + ",")
	}
	w := library.NewWriter(&packed, library.NewSchema("", fields), library.Compression(&library.Snappy))
	for range rows {
		var row library.Row
		separator := "\n"
		text.Truncate(len(bytes.TrimSuffix(text.Bytes(), []byte(","))))
		for j := range width {
			stored, shown := kinds[j%len(kinds)].cell(rng)
			row = append(row, library.ValueOf(stored).Level(0, 1, j))
			fmt.Fprintf(&text, "%s%v", separator, shown)
			separator = ","
		}
		if _, err := w.WriteRows([]library.Row{row}); err != nil {
			b.Fatal(err)
		}
	}
	folder = b.TempDir()
	if err := errors.Join(w.Close(), os.WriteFile(filepath.Join(folder, "parquet"), packed.Bytes(), 0o600), os.WriteFile(filepath.Join(folder, "csv"), text.Bytes(), 0o600)); err != nil {
		b.Fatal(err)
	}
	return folder
}

// BenchmarkLoad compares Parquet with the same table in CSV.
func BenchmarkLoad(b *testing.B) {
	for _, table := range []struct {
		name  string
		kinds []kind
	}{
		{"floats", []kind{floats}}, {"counts", []kind{counts}}, {"words", []kind{words}},
		{"mixed", []kind{dates, floats, words, counts, floats, words}},
	} {
		folder := write(b, table.kinds)
		for _, format := range []string{"csv", "parquet"} {
			b.Run(table.name+"/"+format, func(b *testing.B) {
				for b.Loop() {
					if _, err := dataset.Load(filepath.Join(folder, format), dataset.Using(parquet.Reader())); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
