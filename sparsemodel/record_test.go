package sparsemodel_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/sparsemodel"
)

// shop returns a model whose training file had decimal commas, a unit and dates.
func shop() *sparsemodel.Model {
	spec := shape{sparsemodel.Sigmoid, []int{0, 0, 3, 2}, 5, 2}.spec()
	for j, name := range []string{"net weight", "day", "plan", "member"} {
		spec.Features[j].Name = name
	}
	spec.Features[2].Categories, spec.Features[3].Categories = []string{"?", "Gold", "NA"}, []string{"False", "True"}
	spec.Reading = sparsemodel.Reading{
		Missing: []string{"-999"}, DecimalComma: true,
		Dates: map[string]string{"day": "d/M/yyyy"}, Units: map[string]string{"net weight": "kg"},
	}
	return must(read(fileOf(must(sparsemodel.New(spec)))))
}

func TestRecords(t *testing.T) {
	m := shop()
	for object, want := range map[string]string{
		`{"net weight": "1,5 kg", "day": "3 Feb 2024", "plan": "Gold", "member": "True"}`:                     "{[1.5 45325 1 1] []}",
		`{"NET_WEIGHT": " 1.5", "day": "2024-02-03T12:00:00+02:00", "plan": "gold ", "member": "0", "x": ""}`: "{[1.5 45325.5 1 0] []}",
		`{"net weight": "-999", "day": "", "plan": "", "member": "n/a"}`:                                      "{[NaN NaN 0 NaN] []}",
		`{"net weight": "-999,0", "day": "", "plan": "-999.0", "member": ""}`:                                 "{[NaN NaN 0 NaN] []}",
		`{"net weight": "1,234", "day": "NA", "plan": "NA", "member": "maybe"}`:                               "{[1.234 NaN 2 NaN] [member]}",
		`{"net weight": 1.234, "day": null, "plan": null, "member": true, "x": [1]}`:                          "{[1.234 NaN 0 1] []}",
		`{"net weight": -999.0, "day": "3\/2\/2024", "plan": 7, "member": 0}`:                                 "{[NaN 45325 NaN 0] [plan]}",
	} {
		if got := fmt.Sprint(must(m.ParseJSON([]byte(object)))); got != want {
			t.Errorf("%s gives %s, want %s", object, got, want)
		}
		var record map[string]string
		if json.Unmarshal([]byte(object), &record) != nil {
			continue
		}
		if got := fmt.Sprint(must(m.ParseRecord(record))); got != want {
			t.Errorf("%v gives %s, want %s", record, got, want)
		}
	}
	if got := m.Category(2, "GOLD"); got != 1 {
		t.Errorf("another letter case gives the cell %v", got)
	}
}

func TestUnreadableRecords(t *testing.T) {
	m := shop()
	for fields, cause := range map[string]string{
		`"day": null`:                          `the field "net weight" is absent`,
		`"net weight": "2000 g", "day": null`:  `field "net weight": "2000 g" has the unit "g", but the model was trained on "kg"`,
		`"net weight": "heavy", "day": null`:   `field "net weight": "heavy" is not a number`,
		`"net weight": true, "day": null`:      `field "net weight": "true" is not a number`,
		`"net weight": "1.234", "day": null`:   "a mark between thousands",
		`"net weight": 1e999, "day": null`:     "too large",
		`"net weight": [1], "day": null`:       "not one cell",
		`"net weight": 1, "day": "1/31/2024"`:  `field "day": "1/31/2024" is not a date of the pattern "d/M/yyyy"`,
		`"net weight": 1, "day": 1706659200.0`: "not a date",
		`"net weight": 1,`:                     "not a valid JSON object",
	} {
		refused(t, fields, failure(m.RowFromJSON([]byte(`{"plan": "", "member": "", `+fields+"}"))), cause)
	}
	refused(t, "null", failure(m.RowFromJSON([]byte("null"))), "not a JSON object")
	refused(t, "no record", failure(m.Row(nil)), "is absent")
	refused(t, "no model", failure((*sparsemodel.Model)(nil).Row(nil)), "empty")
}

func TestReadingInASpec(t *testing.T) {
	spec := shop().Spec()
	spec.Reading.Dates["day"] = "yyyy ww"
	refused(t, "New", failure(sparsemodel.New(spec)), `"ww" is not supported`)
}

// The predictions are those of the command that saved each model.
func TestSavedReadings(t *testing.T) {
	for _, saved := range []struct {
		name, weight string
		want         []float64
	}{
		{"v1", "1,234", []float64{8.874045753316555, 2.3622910740289322}},
		{"units", "1,234 kg", []float64{8.874045753316555, 2.3622910740289322}},
	} {
		m, got := must(sparsemodel.Load("../testdata/parcels."+saved.name+".elm")), make([]float64, 2)
		must(0, m.Scores(got[:1], must(m.Row(map[string]string{"day": "01/02/2024", "weight": saved.weight, "plan": ""}))))
		must(0, m.Scores(got[1:], must(m.Row(map[string]string{"day": "12/01/2024", "weight": "-1", "plan": "B"}))))
		if !floats.EqualApprox(got, saved.want, 1e-10) {
			t.Errorf("%s: got %v, want %v", saved.name, got, saved.want)
		}
	}
}

func TestOutputWeightsInAnyOrder(t *testing.T) {
	spec := shape{sparsemodel.Sigmoid, []int{0}, 1, 3}.spec()
	spec.OutputWeights = sparse.NewCSR(1, 3, []int{0, 3}, []int{2, 0, 1}, []float64{30, 10, 20})
	got := must(sparsemodel.New(spec)).OutputWeights().RawMatrix()
	if !slices.Equal(got.Ind, []int{0, 1, 2}) || !slices.Equal(got.Data, []float64{10, 20, 30}) || spec.OutputWeights.RawMatrix().Ind[0] != 2 {
		t.Errorf("got %v from %v", got, spec.OutputWeights.RawMatrix())
	}
}

// checkRow requires a row that the model can score, or an error that is safe to print.
func checkRow(t *testing.T, m *sparsemodel.Model, row []float64, err error) {
	if err == nil {
		if _, err := m.Label(row); err != nil {
			t.Errorf("the row %v gives %v", row, err)
		}
	} else if strings.ContainsFunc(err.Error(), unicode.IsControl) {
		t.Errorf("control codes in %q", err)
	}
}

// FuzzRow also requires the same row from the record as JSON.
func FuzzRow(f *testing.F) {
	f.Add("1,5 kg", "3/2/2024 6:00 PM", "gold", "1")
	f.Add("(1 234,5)", "2024-02-03T00:00:00.5Z", "\x1b\"", "")
	m := shop()
	f.Fuzz(func(t *testing.T, weight, day, plan, member string) {
		record := map[string]string{"net weight": weight, "day": day, "plan": plan, "member": member}
		row, err := m.Row(record)
		checkRow(t, m, row, err)
		again, errAgain := m.RowFromJSON(must(json.Marshal(record)))
		if fmt.Sprint(row) != fmt.Sprint(again) {
			t.Errorf("%q gives %v (%v), but as JSON %v (%v)", record, row, err, again, errAgain)
		}
	})
}

func FuzzRowFromJSON(f *testing.F) {
	f.Add([]byte(`{"net weight": 1e3, "Day": "3/2/2024", "plan": null, "member": false, "x": {"plan": 1}}`))
	f.Add([]byte(`{"net weight": "\u0031", "day": [], "plan": 1, "member"`))
	m := shop()
	f.Fuzz(func(t *testing.T, object []byte) {
		row, err := m.RowFromJSON(object)
		checkRow(t, m, row, err)
	})
}

// BenchmarkRecord compares the way from a JSON record of 20 fields to its label with
// decoding that record into a map.
func BenchmarkRecord(b *testing.B) {
	categories := slices.Concat(make([]int, 14), []int{2, 3, 4, 5, 6, 8})
	for _, neurons := range []int{100, 1000} {
		spec := shape{sparsemodel.Sigmoid, categories, neurons, 2}.spec()
		record := map[string]any{}
		for j, f := range spec.Features {
			record[f.Name] = 1000.25 / float64(1+j%2*4)
			if len(f.Categories) > 0 {
				record[f.Name] = f.Categories[1]
			}
		}
		date, weight := spec.Features[0].Name, spec.Features[1].Name
		spec.Reading = sparsemodel.Reading{Dates: map[string]string{date: "d/M/yyyy"}, Units: map[string]string{weight: "kg"}}
		record[date], record[weight] = "2024-02-03T14:00:00Z", "12.5 kg"
		m, object := must(sparsemodel.New(spec)), must(json.Marshal(record))

		b.Run(fmt.Sprintf("neurons=%d/label", neurons), func(b *testing.B) {
			for b.Loop() {
				must(m.Label(must(m.RowFromJSON(object))))
			}
		})
		b.Run(fmt.Sprintf("neurons=%d/map", neurons), func(b *testing.B) {
			for b.Loop() {
				var fields map[string]any
				must(0, json.Unmarshal(object, &fields))
			}
		})
	}
}
