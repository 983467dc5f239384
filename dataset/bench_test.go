package dataset_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
)

// A shape is the size of a generated CSV file.
type shape struct {
	rows, features int
	ids            bool
}

func (s shape) String() string {
	return fmt.Sprintf("rows=%d/features=%d/ids=%t", s.rows, s.features, s.ids)
}

// write makes the file, and sets the benchmark's size to its length.
func (s shape) write(b *testing.B) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var text []byte
	if s.ids {
		text = append(text, "id,"...)
	}
	for j := range s.features {
		text = fmt.Appendf(text, "x%d,", j)
	}
	text = append(text, "class\n"...)
	for i := range s.rows {
		if s.ids {
			text = fmt.Appendf(text, "row%d,", i)
		}
		for range s.features {
			text = append(strconv.AppendFloat(text, rng.NormFloat64(), 'f', 5, 64), ',')
		}
		text = fmt.Appendf(text, "c%d\n", rng.IntN(3))
	}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	return writeFile(b, string(text))
}

// BenchmarkLoad compares Load with golearn's loader. Time is linear where the
// bytes per second stay the same.
func BenchmarkLoad(b *testing.B) {
	loaders := []struct {
		name string
		load func(path string) (*base.DenseInstances, error)
	}{
		{"dataset", func(path string) (*base.DenseInstances, error) { return dataset.Load(path) }},
		{"golearn", func(path string) (*base.DenseInstances, error) { return base.ParseCSVToInstances(path, true) }},
	}
	for _, s := range []shape{
		{1000, 20, false}, {10_000, 20, false}, {100_000, 20, false},
		{100, 700, false}, {100, 7000, false},
		{5000, 20, true}, {50_000, 20, true},
	} {
		for _, loader := range loaders {
			b.Run(fmt.Sprint(s, "/", loader.name), func(b *testing.B) {
				path := s.write(b)
				for b.Loop() {
					if _, err := loader.load(path); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkBatches measures one pass over a file that is already open.
func BenchmarkBatches(b *testing.B) {
	f, err := dataset.Open(b.Context(), shape{100_000, 20, false}.write(b))
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	for b.Loop() {
		for _, err := range f.Batches(b.Context()) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
