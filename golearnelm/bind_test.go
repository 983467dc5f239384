package golearnelm_test

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

type delivery struct {
	Weight   float64
	Volume   *float32
	Stops    sql.NullInt32
	Priority uint8
	City     string
	Carrier  sql.NullString
	Fragile  bool
	Depot    int64
	SentAt   time.Time
	Outcome  string
}

func deliveries(n int) []delivery {
	rng, all := rand.New(rand.NewPCG(1, 2)), make([]delivery, n)
	for i := range all {
		d := delivery{
			Weight: rng.ExpFloat64(), Stops: sql.NullInt32{Int32: rng.Int32N(9), Valid: i%7 > 0}, Priority: uint8(rng.IntN(200)),
			City: fmt.Sprint("Town ", rng.IntN(6)), Carrier: sql.NullString{String: fmt.Sprint("c", rng.IntN(3)), Valid: i%9 > 0},
			Fragile: rng.IntN(2) == 0, Depot: 9007199254740992 + rng.Int64N(3), Outcome: "on time",
			SentAt: time.Unix(17e8+rng.Int64N(3e7), 0).In(time.FixedZone("", 3600*(i%5-2))),
		}
		if i%11 > 0 {
			d.Volume = new(float32(rng.IntN(1000)) / 100)
		}
		risk := d.Weight + float64(d.Stops.Int32)/4 + float64(d.Depot%3) + float64(d.SentAt.Hour())/8 + float64(d.City[5]%3) + rng.NormFloat64()/2
		if d.Fragile != (risk > 5.5) {
			d.Outcome = "late"
		}
		all[i] = d
	}
	return all
}

func boundModel(t testing.TB, rows []delivery, options ...dataset.Option) (golearnelm.Estimator, *sparsemodel.Binding[delivery]) {
	t.Helper()
	e := golearnelm.NewRefinedELM()
	if err := e.Fit(valid(dataset.FromStructs(rows, append(options, dataset.AsCategorical("Depot"))...))); err != nil {
		t.Fatal(err)
	}
	return e, valid(sparsemodel.Bind[delivery](e.Model()))
}

func TestABoundStructIsItsRecord(t *testing.T) {
	rows := deliveries(200)
	e, binding := boundModel(t, rows, dataset.Missing("3"))
	m := e.Model()
	rows[0].City, rows[1].City, rows[2].Depot, rows[3].SentAt = "Nowhere", " TOWN 1", 7, time.Time{}
	var wg sync.WaitGroup
	for part := range slices.Chunk(rows, 50) {
		wg.Go(func() {
			for _, d := range part {
				row := valid(m.Row(d.record()))
				want, got := make([]float64, 3), make([]float64, 3)
				err := errors.Join(m.Scores(want[:1], row), m.Probabilities(want[1:], row), binding.Scores(got[:1], &d), binding.Probabilities(got[1:], &d))
				if err != nil || !slices.Equal(got, want) || valid(binding.Label(&d)) != valid(m.Label(row)) || fmt.Sprint(valid(binding.AppendRow(nil, &d))) != fmt.Sprint(row) {
					t.Errorf("%+v gives %v, %v; want %v", d, got, err, want)
				}
			}
		})
	}
	wg.Wait()
	probabilities := make([]float64, 2)
	for _, d := range rows[:12] {
		checkNoAllocation(t, func() {
			onStack := d
			valid(binding.Label(&onStack))
			must(binding.Probabilities(probabilities, &onStack))
		})
	}
}

func (d delivery) record() map[string]string {
	r := map[string]string{
		"weight": fmt.Sprint(d.Weight), "volume": "", "stops": "", "priority": fmt.Sprint(d.Priority), "city": d.City, "carrier": "",
		"fragile": fmt.Sprint(d.Fragile), "depot": fmt.Sprint(d.Depot), "sent_at": "",
	}
	if d.Volume != nil {
		r["volume"] = fmt.Sprint(*d.Volume)
	}
	if d.Stops.Valid {
		r["stops"] = fmt.Sprint(d.Stops.Int32)
	}
	if d.Carrier.Valid {
		r["carrier"] = d.Carrier.String
	}
	if !d.SentAt.IsZero() {
		r["sent_at"] = d.SentAt.Format(time.RFC3339)
	}
	return r
}

func bindError[T any](m *sparsemodel.Model) error {
	_, err := sparsemodel.Bind[T](m)
	return err
}

func TestBindNamesWhatIsWrong(t *testing.T) {
	e := golearnelm.NewELM()
	if err := e.Fit(valid(dataset.FromStructs(deliveries(40)))); err != nil {
		t.Fatal(err)
	}
	m := e.Model()
	_, nilStruct := valid(sparsemodel.Bind[delivery](m)).Label(nil)
	for want, err := range map[string]error{
		`no field for "Volume", "Stops"`:                                  bindError[struct{ Weight int }](m),
		`is of type string, but the feature "Weight" is a number`:         bindError[struct{ Weight string }](m),
		`is of type []float64, but the feature "Weight" is a number`:      bindError[struct{ Weight []float64 }](m),
		`is of type time.Time, but the feature "Stops" is a number`:       bindError[struct{ Stops time.Time }](m),
		`is of type int64, but the feature "SentAt" is a date`:            bindError[struct{ SentAt int64 }](m),
		`is of type *int, but the feature "City" has the categories "To`:  bindError[struct{ City *int }](m),
		`is of type bool, but the feature "Carrier" has the categories "`: bindError[struct{ Carrier bool }](m),
		"not the pointer": bindError[*delivery](m), "not a struct": bindError[int](m), "empty": bindError[delivery](nil), "is nil": nilStruct,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkBinding compares a struct with its row, on a default model of every type of field.
func BenchmarkBinding(b *testing.B) {
	all := deliveries(4000)
	e, binding := boundModel(b, all)
	m, scores, rows := e.Model(), make([]float64, 1), make([][]float64, 256)
	for i := range rows {
		rows[i] = valid(binding.AppendRow(nil, &all[i]))
	}
	// The two take turns, and the quickest turn of each counts, so that a busy machine spares neither.
	row, bound := time.Hour, time.Hour
	b.ReportAllocs()
	for b.Loop() {
		start := time.Now()
		for i := range rows {
			must(m.Scores(scores, rows[i]))
		}
		middle := time.Now()
		for i := range rows {
			must(binding.Scores(scores, &all[i]))
		}
		row, bound = min(row, middle.Sub(start)), min(bound, time.Since(middle))
	}
	b.ReportMetric(float64(row)/float64(len(rows)), "ns/row")
	b.ReportMetric(float64(bound)/float64(row), "struct/row")
}

// valid returns v, and fails the test by a panic if there is an error.
func valid[T any](v T, err error) T {
	must(err)
	return v
}

func checkNoAllocation(t *testing.T, predict func()) {
	t.Helper()
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return // The race detector makes sync.Pool drop what it is given.
	}
	if n := testing.AllocsPerRun(20, predict); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
