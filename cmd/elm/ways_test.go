package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

// A style is one way of writing a table with a date, a quantity, a truth value and
// a category.
type style struct {
	random           *rand.Rand
	date, mark, unit string
	truths           [2]string
	blanks           []string
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

func newStyle(seed uint64) style {
	r := rand.New(rand.NewPCG(seed, 12))
	return style{
		r, pick(r, "2006-01-02", "02/01/2006", "1/2/2006 15:04", "2 Jan 2006", time.RFC3339), pick(r, ".", ","), pick(r, "", "%", " kg"),
		pick(r, [2]string{"False", "True"}, [2]string{"no", "yes"}), []string{"", pick(r, "NA", "?", "-999")},
	}
}

var styleColumns = []string{"id", "day", "amount", "member", "plan", "y"}

// row returns the cells as text, and the features as the values that a program would
// send. A later row may spell them otherwise, and have an unseen plan.
func (s style) row(i int, later bool) (cells []string, values map[string]any) {
	day := time.Date(2024, 1, 13, 0, 0, 0, 0, time.UTC).Add(time.Duration(i*31) * time.Hour)
	amount, member, plan := float64(s.random.IntN(400))/4+0.25, s.random.IntN(2), s.random.IntN(3)
	plans, truth := []string{"Basic", "Gold plus", "a;b"}, s.truths[member]
	if later {
		plans = []string{"BASIC", "Gold plus", pick(s.random, "a;b", "unseen")}
		truth = pick(s.random, truth, strings.ToUpper(truth), strconv.Itoa(member))
	}
	cells = []string{
		fmt.Sprint("row", i), day.Format(s.date), strings.Replace(fmt.Sprintf("%.2f", amount), ".", s.mark, 1) + s.unit, truth, plans[plan],
		fmt.Sprint(int(amount) + 40*member + 25*plan + i),
	}
	values = map[string]any{"day": must(time.Parse(s.date, cells[1])), "amount": amount, "member": member == 1, "plan": plans[plan]}
	for j := 1; j <= 4 && i > 0; j++ {
		if s.random.IntN(7) == 0 {
			cells[j], values[styleColumns[j]] = pick(s.random, s.blanks...), nil
		}
	}
	return cells, values
}

func (s style) table(t *testing.T, rows int, later bool) (path string, records []map[string]string, objects [][]byte) {
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = pick(s.random, ',', ';', '\t')
	all := [][]string{styleColumns}
	for i := range rows {
		cells, values := s.row(i, later)
		record := map[string]string{}
		for j, name := range styleColumns {
			record[name] = cells[j]
		}
		all, records, objects = append(all, cells), append(records, record), append(objects, must(json.Marshal(values)))
	}
	must(0, w.WriteAll(all))
	return file(t, text.String()), records, objects
}

func TestEveryWayInGivesTheSamePrediction(t *testing.T) {
	for seed := range uint64(30) {
		s := newStyle(seed)
		training, _, _ := s.table(t, 60, false)
		later, records, objects := s.table(t, 12, true)

		// The command and the library take turns to train.
		path := filepath.Join(t.TempDir(), "model.elm")
		random := golearnelm.NewELMRegressor()
		random.Neurons = 20
		name, e := "elm", golearnelm.Estimator(random)
		if seed%5 == 0 {
			name, e = "refined", golearnelm.NewRefinedRegressor()
		}
		if seed%2 == 0 {
			path = train(t, training, "--task regress --missing=-999 --model "+name)
			must(0, e.Load(path))
		} else {
			must(0, e.Fit(must(dataset.Load(training, dataset.Missing("-999")))))
			must(0, e.Save(path))
		}
		m := must(sparsemodel.Load(path))
		printed := predict(t, path, later)[1:]
		forModel := must(e.Predict(must(dataset.Load(later, optionsFor(m, "")...))))
		asText := must(e.Predict(must(dataset.Load(later, dataset.AsCategorical(styleColumns[1:5]...)))))
		if len(printed) != len(records) {
			t.Fatalf("seed %d: %d predictions for %d rows", seed, len(printed), len(records))
		}
		for i, record := range records {
			want := must(strconv.ParseFloat(printed[i][0], 64))
			for way, got := range map[string]float64{
				"a grid for the model": firstCell(forModel, i), "a grid of text": firstCell(asText, i),
				"Row": firstScore(m, must(m.Row(record))), "RowFromJSON": firstScore(m, must(m.RowFromJSON(objects[i]))),
			} {
				if got != want {
					t.Errorf("seed %d, %q: %s gives %v, and the command %v", seed, record, way, got, want)
				}
			}
		}
	}
}

func firstCell(g base.FixedDataGrid, row int) float64 {
	return base.UnpackBytesToFloat(g.Get(base.ResolveAllAttributes(g)[0], row))
}

func firstScore(m *sparsemodel.Model, row []float64) float64 {
	scores := make([]float64, m.Outputs())
	must(0, m.Scores(scores, row))
	return scores[0]
}
