package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

// A drawnCell is a cell as a file has it, and as a Python program feeds it to ONNX Runtime.
type drawnCell struct {
	text   string
	fed    any
	effect float64 // on the target
}

// A drawnColumn makes cells. Later ones may lie outside training's range, or be spelled otherwise.
type drawnColumn struct {
	kind string
	cell func(r *rand.Rand, later bool) drawnCell
}

func (c drawnColumn) GoString() string { return c.kind }

func numberColumn(t *rapid.T) drawnColumn {
	scale := rapid.SampledFrom([]float64{1, 1e-49, 1e-90, 1e-7, 1e12, 1e60}).Draw(t, "scale")
	shift := rapid.SampledFrom([]float64{0, 5, -1e6}).Draw(t, "shift")
	shape := rapid.SampledFrom([]string{"normal", "two-valued", "skewed", "constant"}).Draw(t, "shape")
	return drawnColumn{fmt.Sprint(shape, " numbers about ", shift, " times ", scale), func(r *rand.Rand, later bool) drawnCell {
		z := r.NormFloat64()
		v := map[string]float64{"normal": z, "two-valued": math.Copysign(1, z), "skewed": math.Exp(3 * z)}[shape]
		if later && r.IntN(5) == 0 {
			v += 4 * z
		}
		v = (v + shift) * scale
		return drawnCell{strconv.FormatFloat(v, 'e', -1, 64), v, z}
	}}
}

func codeColumn(t *rapid.T) drawnColumn {
	first, codes := rapid.SampledFrom([]int64{0, 98, 71234567890120}).Draw(t, "first"), rapid.SampledFrom([]int{2, 5, 60}).Draw(t, "codes")
	return drawnColumn{fmt.Sprint("codes: ", codes, " from ", first), func(r *rand.Rand, later bool) drawnCell {
		k := r.IntN(codes)
		text := fmt.Sprint(first + int64(k))
		if later {
			text = pick(r, text, text+".0", fmt.Sprint(first+int64(codes)))
		}
		return drawnCell{text, json.Number(text), float64(k % 3)}
	}}
}

func wordColumn() drawnColumn {
	words := []string{"Aarhus", "São Paulo", "ratio 1:2", "東京"}
	return drawnColumn{"words", func(r *rand.Rand, later bool) drawnCell {
		k := r.IntN(len(words))
		text := words[k]
		if later {
			text = pick(r, text, strings.ToUpper(text), "unseen")
		}
		return drawnCell{text, text, float64(k)}
	}}
}

func dateColumn(t *rapid.T) drawnColumn {
	layout := rapid.SampledFrom([]string{time.DateOnly, time.DateTime, "2 Jan 2006"}).Draw(t, "layout")
	days := func(text string) float64 { return float64(must(time.Parse(layout, text)).Unix())/86400 + 25569 }
	return drawnColumn{"dates like " + layout, func(r *rand.Rand, later bool) drawnCell {
		hours := r.IntN(900 * 24)
		if later {
			hours = hours * 3 / 2
		}
		day := time.Date(2021, 3, 1, hours, 0, 0, 0, time.UTC)
		if text := day.Format(layout); layout != time.DateOnly || r.IntN(10) > 0 {
			return drawnCell{text, days(text), float64(day.Weekday()) / 2}
		}
		return drawnCell{"1900-01-01", days("1900-01-01"), 2}
	}}
}

// A drawnTable has the features x0, x1 and so on, and then a weight and a target.
type drawnTable struct {
	columns  []drawnColumn
	blanks   float64 // their share
	classify bool
}

func (d drawnTable) names() (all, codes []string) {
	for j, c := range d.columns {
		all = append(all, fmt.Sprint("x", j))
		if strings.HasPrefix(c.kind, "codes") {
			codes = append(codes, all[j])
		}
	}
	return all, codes
}

func (d drawnTable) rows(t *testing.T, r *rand.Rand, n int, later bool) (path string, records []map[string]string, feed map[string][]any) {
	names, _ := d.names()
	feed = make(map[string][]any)
	path = file(t, lines(strings.Join(names, ",")+",w,y", n, func(int) string {
		record, y, texts := make(map[string]string), r.NormFloat64()/4, []string{}
		for j, column := range d.columns {
			c := column.cell(r, later)
			if r.Float64() < d.blanks {
				c = drawnCell{pick(r, "", "NA", "-999"), nil, 1}
			}
			if c.text == "-999" && !strings.HasPrefix(column.kind, "dates") {
				c.fed = json.Number("-999.0")
			}
			record[names[j]], feed[names[j]], texts, y = c.text, append(feed[names[j]], c.fed), append(texts, c.text), y+c.effect
		}
		target := fmt.Sprintf("%.3f", y)
		if d.classify {
			target = []string{"low", "mid", "high"}[int(math.Abs(y))%3]
		}
		records = append(records, record)
		return fmt.Sprint(strings.Join(texts, ","), ",", pick(r, 1, 1, 0.25, 7), ",", target)
	}))
	return path, records, feed
}

// estimatorFor returns the library's twin of elm train --neurons 20 --weight-column w.
func estimatorFor(model string, classify bool) golearnelm.Estimator {
	e := map[string][2]golearnelm.Estimator{
		"refined": {golearnelm.NewRefinedRegressor(), golearnelm.NewRefinedELM()},
		"elm":     {golearnelm.NewELMRegressor(), golearnelm.NewELM()},
		"grelm":   {golearnelm.NewGRRegressor(), golearnelm.NewGRELM()},
	}[model]
	chosen := e[0]
	if classify {
		chosen = e[1]
	}
	setting{field: "Neurons"}.in(chosen).SetInt(20)
	setting{field: "WeightColumn"}.in(chosen).SetString("w")
	return chosen
}

// outputsFor returns a regressor's predictions for a row, or a classifier's probabilities.
func outputsFor(m *sparsemodel.Model, row []float64) []float64 {
	if p := make([]float64, len(m.Classes())); len(p) > 0 {
		must(0, m.Probabilities(p, row))
		return p
	}
	return []float64{firstScore(m, row)}
}

// An onnxRuntime returns the last output of an ONNX file, flattened.
type onnxRuntime func(path string, feed map[string][]any) ([]float64, error)

// startRuntime returns nil unless ELM_PYTHON is set.
func startRuntime(t *testing.T) onnxRuntime {
	python := os.Getenv("ELM_PYTHON")
	if python == "" {
		t.Log("ONNX Runtime is left out; for that, set ELM_PYTHON=$(.ci/python)")
		return nil
	}
	cmd := exec.Command(python, "../../onnx/testdata/referee.py")
	in, replies := must(cmd.StdinPipe()), json.NewDecoder(must(cmd.StdoutPipe()))
	must(0, cmd.Start())
	t.Cleanup(func() { must(0, errors.Join(in.Close(), cmd.Wait())) })
	return func(path string, feed map[string][]any) (numbers []float64, err error) {
		var reply struct {
			Outputs []json.RawMessage
			Error   string
		}
		must(0, json.NewEncoder(in).Encode(map[string]any{"path": path, "columns": feed}))
		if must(0, replies.Decode(&reply)); reply.Error != "" {
			return nil, errors.New(reply.Error)
		}
		err = json.Unmarshal(reply.Outputs[len(reply.Outputs)-1], &numbers)
		return numbers, err
	}
}

// setUnlessGiven sets a flag of the test program.
func setUnlessGiven(name, value string) {
	if !slices.ContainsFunc(os.Args, func(arg string) bool { return strings.Contains(arg, name) }) {
		must(0, flag.Set(name, value))
	}
}

func TestEveryWayAgreesOnGeneratedTables(t *testing.T) {
	setUnlessGiven("rapid.seed", "1")
	setUnlessGiven("rapid.checks", "20")
	runtime := startRuntime(t)
	anyColumn := rapid.OneOf(rapid.Custom(numberColumn), rapid.Custom(codeColumn), rapid.Custom(dateColumn), rapid.Just(wordColumn()))
	rapid.Check(t, func(rt *rapid.T) {
		d := drawnTable{
			rapid.SliceOfN(anyColumn, 1, 5).Draw(rt, "columns"), rapid.SampledFrom([]float64{0.1, 0, 0.4}).Draw(rt, "blanks"), rapid.Bool().Draw(rt, "classify"),
		}
		model := rapid.SampledFrom([]string{"refined", "elm", "grelm"}).Draw(rt, "model")
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		training, _, _ := d.rows(t, r, rapid.IntRange(60, 150).Draw(rt, "rows"), false)
		later, records, feed := d.rows(t, r, 20, true)
		_, codes := d.names()
		reading := []dataset.Option{dataset.Missing("-999", "1900-01-01"), dataset.AsCategorical(codes...)}

		path := filepath.Join(t.TempDir(), "model.elm")
		command := func(args ...string) string {
			o := elm(t, args...)
			if o.code != 0 {
				rt.Fatalf("elm %s: %s", args[0], o.err)
			}
			return o.out
		}
		args := []string{"train", training, "--neurons 20 --weight-column w --missing=-999 --missing 1900-01-01 --model " + model, "--out", path}
		for _, name := range codes {
			args = append(args, "--categorical "+name)
		}
		command(args...)
		e := estimatorFor(model, d.classify)
		must(0, e.Fit(must(dataset.Load(training, reading...))))
		must(0, e.Save(path+"2"))
		saved, resaved := must(sparsemodel.Load(path)), must(sparsemodel.Load(path+"2"))

		ways := make(map[string][]float64)
		for _, record := range records {
			for way, m := range map[string]*sparsemodel.Model{"the library's model": e.Model(), "that, reloaded": resaved, "the command's model": saved} {
				ways["a record for "+way] = append(ways["a record for "+way], outputsFor(m, must(m.Row(record)))...)
			}
		}
		g := must(dataset.Load(later, optionsFor(e.Model(), "")...))
		args = []string{"predict", path, later}
		if c, ok := e.(classifying); ok {
			ways["a grid"], args = must(c.Probabilities(g)).RawMatrix().Data, append(args, "--proba")
		} else {
			predictions := must(e.Predict(g))
			for i := range records {
				ways["a grid"] = append(ways["a grid"], firstCell(predictions, i))
			}
		}
		var want []float64
		for _, line := range strings.Split(strings.TrimSpace(command(args...)), "\n")[1:] {
			cells := strings.Split(line, ",")
			for _, text := range cells[min(len(cells)-1, 1):] { // after any label
				want = append(want, must(strconv.ParseFloat(text, 64)))
			}
		}
		for way, got := range ways {
			if !floats.EqualApprox(got, want, 1e-12) {
				rt.Errorf("%s gives %v, and the command %v", way, got, want)
			}
		}

		if runtime != nil {
			command("export", path, "--onnx", path+".onnx")
			// A refined model's neurons are in float32, and the graph's in float64.
			if got, err := runtime(path+".onnx", feed); err != nil || !floats.EqualApprox(got, want, 1e-5) {
				rt.Errorf("ONNX Runtime gives %v, and the command %v (%v)", got, want, err)
			}
		}
	})
}

type classifying interface {
	Probabilities(base.FixedDataGrid) (*mat.Dense, error)
}
