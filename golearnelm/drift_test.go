package golearnelm_test

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/parallel"
	"github.com/golearnelm/elm/sparsemodel"
)

func deliveryGrid(rows []delivery) *base.DenseInstances {
	return valid(dataset.FromStructs(rows, dataset.AsCategorical("Depot"), dataset.AsNumeric("Stops")))
}

func causesIn(d *sparsemodel.Drift) (causes []string) {
	for _, c := range d.Columns {
		if c.Drifted {
			causes = append(causes, c.Name+" "+strings.Join(c.Causes, " "))
		}
	}
	return causes
}

func TestDriftFlagsTheChangedColumnAlone(t *testing.T) {
	all := deliveries(900)
	e, binding := boundModel(t, all[:600])
	m := valid(sparsemodel.Read(bytes.NewReader(fileOfModel(e.Model()))))
	for want, change := range map[string]func(*delivery){
		"":                         func(d *delivery) { d.SentAt = d.SentAt.AddDate(0, 0, 728) },
		"Weight distribution":      func(d *delivery) { d.Weight *= 2.2 },
		"Stops blanks":             func(d *delivery) { d.Stops = sql.NullInt32{} },
		"Carrier blanks":           func(d *delivery) { d.Carrier.Valid = false },
		"City blanks":              func(d *delivery) { d.City = "" },
		"City distribution unseen": func(d *delivery) { d.City = strings.Replace(d.City, "Town 1", "First town", 1) },
		"Depot unseen":             func(d *delivery) { d.Depot += 100 },
		"SentAt distribution":      func(d *delivery) { d.SentAt = time.Unix(d.SentAt.Unix()/1000, 0) },
	} {
		later, monitor := slices.Clone(all[600:]), valid(sparsemodel.NewMonitor(m))
		for i := range later {
			change(&later[i])
			must(monitor.Add(valid(binding.AppendRow(nil, &later[i]))))
		}
		d := valid(golearnelm.Drift(t.Context(), m, golearnelm.FromGrid(deliveryGrid(later))))
		if got := strings.Join(causesIn(d), ", "); got != want || want != "" && (!d.Drifted || !d.Columns[0].Drifted) || d.Rows != 300 {
			t.Errorf("want drift in %q, got %q: %+v", want, got, d)
		}
		if fromStructs := valid(monitor.Report()); !reflect.DeepEqual(fromStructs, d) {
			t.Errorf("%s: the structs give %+v\nand their grid %+v", want, fromStructs, d)
		}
	}
}

func TestDriftIsSortedByWhatTheModelUses(t *testing.T) {
	all := deliveries(1500)
	for i, d := range all { // The outcome goes by the weight, and not by the priority.
		all[i].Outcome = fmt.Sprint(d.Weight+float64(d.Stops.Int32)/8 > 1.5)
	}
	e, _ := boundModel(t, all[:1200])
	later := all[1200:]
	for i := range later {
		later[i].Weight, later[i].Priority = 1000*later[i].Weight, 255
	}
	d := valid(golearnelm.Drift(t.Context(), e.Model(), golearnelm.FromGrid(deliveryGrid(later))))
	if want := []string{"Weight distribution", "Priority distribution"}; !slices.Equal(causesIn(d), want) || !d.Predictions[0].Drifted {
		t.Errorf("got %+v", d)
	}
}

func fileOfModel(m *sparsemodel.Model) []byte {
	var file bytes.Buffer
	valid(m.WriteTo(&file))
	return file.Bytes()
}

func TestABaselineHoldsNoSingleRow(t *testing.T) {
	rows := deliveries(200)
	rows[0].Weight, rows[1].Weight = math.NaN(), 1e6
	e := golearnelm.NewELM()
	must(e.Fit(deliveryGrid(rows)))
	b := e.Model().Spec().Baseline
	weight := b.Features[0]
	if len(weight.Cuts) < 8 || weight.Blank != 0 || slices.Max(weight.Cuts) > 10 ||
		slices.ContainsFunc(rows, func(d delivery) bool { return slices.Contains(weight.Cuts, d.Weight) }) {
		t.Errorf("the bins are %+v", weight)
	}
	if slices.ContainsFunc(b.Counts(), func(n *float64) bool { return math.Mod(*n, 5) != 0 }) {
		t.Errorf("the counts are not rounded: %+v", b)
	}
}

func TestOrigin(t *testing.T) {
	rows := deliveries(120)
	fit := func(data golearnelm.Data, options ...golearnelm.Option) *golearnelm.DGRELM {
		e := golearnelm.NewDGRELM()
		e.Neurons, e.Shards = 20, 2
		must(e.FitContext(t.Context(), data, options...))
		return e
	}
	e := fit(golearnelm.FromGrid(deliveryGrid(rows)))
	o, report := e.Model().Origin(), e.Report()
	if o.Version == "" || o.Rows != 120 || len(o.Checksum) != 16 || o.HeldOut != report.Score || o.HeldOutRows != report.ScoredRows || o.HeldOutRows == 0 {
		t.Errorf("the origin is %+v, and the report %+v", o, report)
	}
	if again := fit(golearnelm.FromGrid(deliveryGrid(rows))); !bytes.Equal(fileOfModel(again.Model()), fileOfModel(e.Model())) {
		t.Error("the same data and seed give another file")
	}

	parts := []*base.DenseInstances{deliveryGrid(rows[70:]), deliveryGrid(rows[:70])}
	streamed := fit(golearnelm.FromStream(func(yield func(base.FixedDataGrid, error) bool) {
		_ = yield(parts[0], nil) && yield(parts[1], nil)
	})).Model()
	ranks := make([]*sparsemodel.Model, 2)
	must(parallel.Run(t.Context(), 2, func(_ context.Context, r parallel.Reducer) error {
		ranks[r.Rank()] = fit(golearnelm.FromGrid(parts[r.Rank()]), golearnelm.Across(r)).Model()
		return nil
	}))
	for _, m := range append(ranks, streamed) {
		if got := m.Origin().Checksum; got != o.Checksum || m.Spec().Baseline.Rows != 120 {
			t.Errorf("the rows in parts have the checksum %s, want %s, and %d are counted", got, o.Checksum, m.Spec().Baseline.Rows)
		}
	}
	if !bytes.Equal(fileOfModel(ranks[0]), fileOfModel(ranks[1])) {
		t.Error("the ranks have different models")
	}
	rows[5].Weight, rows[6].Weight = rows[6].Weight, rows[5].Weight
	if fit(golearnelm.FromGrid(deliveryGrid(rows))).Model().Origin().Checksum == o.Checksum {
		t.Error("two cells have changed places, but not the checksum")
	}
}

type rating struct {
	Text   *string
	Shop   int
	Postal string
	Stars  float64
}

func ratings(n int) []rating {
	rng, all := rand.New(rand.NewPCG(1, 2)), make([]rating, n)
	for i := range all {
		shop, word := rng.IntN(100), rng.IntN(4)
		all[i] = rating{Shop: shop, Postal: fmt.Sprintf("0%d", rng.IntN(9)), Stars: float64(word+shop*shop%7) + rng.Float64()}
		if i%10 > 0 {
			all[i].Text = new(fmt.Sprintf("order %d was %s", i, []string{"awful", "poor", "fine", "great"}[word]))
		}
	}
	return all
}

func TestTextsAndCodesInService(t *testing.T) {
	all, e := ratings(1100), golearnelm.NewRefinedRegressor()
	must(e.Fit(valid(dataset.FromStructs(all[:800], dataset.AsCategorical("Shop")))))
	m := valid(sparsemodel.Read(bytes.NewReader(fileOfModel(e.Model()))))
	if !m.Scored(0) || !m.Scored(1) {
		t.Fatal("the text and the code are not scored")
	}
	binding, scores := valid(sparsemodel.Bind[rating](m)), make([]float64, 1)
	for want, change := range map[string]func(*rating){
		"": func(*rating) {}, "Text blanks": func(r *rating) { r.Text = nil }, "Shop distribution unseen": func(r *rating) { r.Shop += 1000 },
	} {
		monitor := valid(sparsemodel.NewMonitor(m))
		for _, r := range all[800:] {
			change(&r)
			row := valid(binding.AppendRow(nil, &r))
			must(monitor.Add(row))
			if record := valid(m.RowFromJSON(valid(json.Marshal(r)))); fmt.Sprint(row) != fmt.Sprint(record) {
				t.Fatalf("%+v has the row %v, and its record %v", r, row, record)
			}
		}
		if got := strings.Join(causesIn(valid(monitor.Report())), ", "); got != want {
			t.Errorf("got drift in %q, want %q", got, want)
		}
	}
	checkNoAllocation(t, func() { r := all[801]; r.Shop = 5000; must(binding.Scores(scores, &r)) })
}
