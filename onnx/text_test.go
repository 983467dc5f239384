package onnx_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/sparsemodel"
)

func TestTextsAndCodes(t *testing.T) {
	r, m := startReferee(t), must(sparsemodel.Load("../testdata/models/v3-lexicon.elm"))
	cased := m.Spec()
	cased.Lexicon.Cased = []string{"shop"}
	texts := []string{
		"", "NA", "?!", "superb", " SUPERB, Été!\n", "awful\u00a0w1 w2", "東京 w3👍", "new words", "w1 ОТЛИЧНО", strings.Repeat("w1 superb ", 1500),
	}
	shops := []string{"shop1", "SHOP2", " shop44 ", "shop45.0", "", "null", "new"}
	for _, c := range []struct {
		rows  int
		model *sparsemodel.Model
	}{{1, m}, {300, m}, {70, must(sparsemodel.New(cased))}} { // the first has no word at all
		rows, m := c.rows, c.model
		cells, x := columns{}, mat.NewDense(rows, m.Width(), nil)
		for i := range rows {
			record := map[string]any{"text": texts[i%len(texts)], "shop": shops[i%len(shops)], "zip": float64(i % 70)}
			if i%11 == 0 {
				record["zip"] = nil
			}
			for j, f := range m.Features() {
				cells[f.Name] = append(cells[f.Name], record[f.Name])
				must(0, m.SetText(x.RawRowView(i), j, strings.TrimPrefix(fmt.Sprint(record[f.Name]), "<nil>")))
			}
		}
		want := must(m.BatchScores(x))
		for i, got := range r.run(t, m, cells)[0] {
			if math.Abs(got.(float64)-want.At(i, 0)) > 1e-4 {
				t.Errorf("row %d gives %v, want %v", i, got, want.At(i, 0))
			}
		}
	}
}
