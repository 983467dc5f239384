package train

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/golearnelm/elm/internal/data/table"
)

func savedStatistics(t testing.TB) []byte {
	file, err := os.ReadFile(filepath.Join("..", "..", "testdata", "iris.v1.elmstats"))
	check(t, err)
	return file
}

func TestSavedStatisticsOpenWholeAndHaveEverySection(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/*.elmstats")
	saved := make(map[string]bool)
	for _, path := range paths {
		file, err := os.ReadFile(path)
		check(t, err)
		s, err := ReadStatistics(bytes.NewReader(file))
		check(t, err)
		var again bytes.Buffer
		_, err = s.WriteTo(&again)
		if err != nil || file[8] == 3 && !bytes.Equal(again.Bytes(), file) {
			t.Errorf("%s is written in another way (%v)", path, err)
		}
		for _, section := range statisticsFormat.Sections {
			saved[section.Name] = saved[section.Name] || section.Needed(&stored{Statistics: s, features: s.schema.Encoder.Features()})
		}
	}
	for _, s := range statisticsFormat.Sections {
		if !saved[s.Name] {
			t.Errorf("no statistics in testdata have the section %q", s.Name)
		}
	}
}

// FuzzStatistics feeds bodies to the decoder behind the checksum. What it accepts
// must fit, or fail with an error.
func FuzzStatistics(f *testing.F) {
	file := savedStatistics(f)
	body := file[20 : len(file)-sha256.Size]
	f.Add(uint32(1), body)
	f.Add(uint32(2), body[:len(body)/2])
	for _, name := range []string{"labels.elmstats", "sparse.elmstats", "v3.elmstats"} {
		later, err := os.ReadFile(filepath.Join("..", "..", "testdata", name))
		check(f, err)
		f.Add(uint32(later[8]), later[20:len(later)-sha256.Size])
	}
	f.Fuzz(func(t *testing.T, version uint32, body []byte) {
		file := binary.LittleEndian.AppendUint32([]byte("ELMSTATS"), version)
		file = append(binary.LittleEndian.AppendUint64(file, uint64(len(body))), body...)
		sum := sha256.Sum256(file)
		s, err := ReadStatistics(bytes.NewReader(append(file, sum[:]...)))
		if err != nil {
			return
		}
		for _, classify := range []bool{true, false} {
			j := job(LeastSquares{ridge(10)}, 1, classify)
			f, err := j.Resume(t.Context(), *s)
			if err == nil && s.warmUp != nil { // its own rows suit it, if any do
				j.Input.Table = nil
				j.Input.Source = func(func(table.Table, error) bool) {}
				j.Input = j.Input.After(s.warmUp.rows, 1)
				f, err = j.Update(t.Context(), f, nil, 0.5)
			}
			if (err == nil) != (f != nil) {
				t.Errorf("got %v with the error %v", f, err)
			}
		}
		if rows := s.Rows; s.Merge(s, 1) == nil && s.Rows != 2*rows {
			t.Errorf("twice %d rows are %d", rows, s.Rows)
		}
	})
}
