package golearnelm

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// FuzzStatistics feeds bodies to the decoder behind the checksum. What it accepts
// must fit, or fail with an error.
func FuzzStatistics(f *testing.F) {
	file, err := os.ReadFile(filepath.Join("..", "testdata", "iris.v1.elmstats"))
	if err != nil {
		f.Fatal(err)
	}
	body, err := statisticsFormat.Unframe(bytes.NewReader(file))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(body)
	f.Add(body[:len(body)/2])
	f.Fuzz(func(t *testing.T, body []byte) {
		s, err := decodeStatistics(body)
		if err != nil {
			return
		}
		for _, e := range []Estimator{NewELM(), NewGRELM(), NewELMRegressor()} {
			if err := e.FitContext(t.Context(), FromStatistics(s)); (err == nil) != (e.Model() != nil) {
				t.Errorf("got %v with the error %v", e, err)
			}
		}
		if rows := s.Rows(); s.Merge(s) == nil && s.Rows() != 2*rows {
			t.Errorf("twice %d rows are %d", rows, s.Rows())
		}
	})
}
