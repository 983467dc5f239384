package series

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/golearnelm/elm/internal/data/calendar"
	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/method/refine"
	"github.com/golearnelm/elm/internal/network/level"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/parallel"
)

const start, month = 42000.0, calendar.Year / 12

var (
	names   = []string{"date", "store", "item", "weather"}
	columns = []refine.Column{{Name: "date", Date: true}, {Name: "store"}, {Name: "item"}, {Name: "weather", Categories: []string{"dry", "wet"}}}
)

// searchOf returns the search of rows that have a cell for each of the columns, and then a target.
func searchOf(t *testing.T, rows [][]float64) Search {
	t.Helper()
	all, n := dense.Over(slices.Concat(rows...), len(rows), len(columns)+1), len(rows)
	b := survey.Block{
		X: dense.Clone(dense.Columns(all, 0, len(columns))), T: dense.Clone(dense.Columns(all, len(columns), all.Cols)),
		W: slices.Repeat([]float64{1}, n), Index: make([]int, n), Place: make([]int, n),
	}
	pool, err := (&survey.Set{Sample: b, Rows: n, Total: n, Sampled: n, Group: parallel.Alone()}).Pool(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return Search{Pool: pool, Columns: columns, Relative: []bool{slices.Min(b.T.Data) >= 0}}
}

func find(t *testing.T, rows [][]float64) *Found {
	t.Helper()
	found, err := searchOf(t, rows).Find()
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// levelsOf returns the function that gives the level of a store's item at a date.
func levelsOf(t *testing.T, rows [][]float64) func(date, store, item float64) float64 {
	t.Helper()
	found := find(t, rows)
	if found == nil {
		t.Fatal("no series were found")
	}
	table, err := level.NewTable(found.Levels(false), names)
	if err != nil {
		t.Fatal(err)
	}
	return func(date, store, item float64) float64 { return table.Find([]float64{date, store, item, 0}).Level(0) }
}

func TestKeysAreThoseOfAPanel(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var panel, sales [][]float64
	for m := range 30 {
		for k := range 5 * 12 {
			date, weather := start+float64(m)*month, float64(r.IntN(2))
			if r.IntN(4) > 0 { // a quarter of the rows are absent
				panel = append(panel, []float64{date, float64(k % 5), float64(100 + k/5), weather, r.Float64()})
			}
			sales = append(sales, []float64{date, float64(r.IntN(5)), float64(r.IntN(1000)), weather, r.Float64()})
		}
	}
	if found := find(t, panel); found == nil || !found.IsPanel || !slices.Equal(found.Keys, []string{"store", "item"}) || found.Count() != 60 {
		t.Errorf("a panel of stores and items gives %+v", found)
	}
	if found := find(t, sales); found != nil {
		t.Errorf("single sales give series by %v", found.Keys)
	}
}

func TestAStraightLineIsContinuedAtAnyStep(t *testing.T) {
	for name, test := range map[string]struct {
		step          float64
		steps         int
		cycle, offset float64
	}{
		"hours":            {1.0 / 24, 24 * 30, 1, 0},
		"days":             {1, 120, 7, 0},
		"twenty months":    {1, 600, calendar.Year, 0},
		"years of days":    {1, 1000, calendar.Year, 0},
		"weeks, signed":    {7, 170, calendar.Year, -150},
		"a partial year":   {month, 43, calendar.Year, 0},
		"quarters":         {3 * month, 26, calendar.Year, 0},
		"years, declining": {calendar.Year, 25, calendar.Year, -400},
	} {
		line := func(i int) float64 { return 100 + test.offset + 100*float64(i)/float64(test.steps) }
		var rows [][]float64
		for i := range test.steps {
			age := float64(i) * test.step
			rows = append(rows, []float64{start + age, 0, 0, 0, line(i) + 10*math.Sin(2*math.Pi*age/test.cycle)})
		}
		at := levelsOf(t, rows)
		for _, i := range []int{test.steps / 2, test.steps * 9 / 8} {
			if got := at(start+float64(i)*test.step, 0, 0); math.Abs(got-line(i)) > 4 {
				t.Errorf("%s: the level at step %d is %v, want %v", name, i, got, line(i))
			}
		}
	}
}

func TestNewShortEndedAndFallingSeries(t *testing.T) {
	const usual, short, ended, lone, falling, wild = 0, 1, 2, 3, 4, 5
	r := rand.New(rand.NewPCG(2, 2))
	var rows [][]float64
	for m := range 60 {
		growth := 1 + float64(m)/60
		add := func(wanted bool, store, y float64) {
			if wanted {
				rows = append(rows, []float64{start + float64(m)*month, store, 0, 0, y * (1 + r.NormFloat64()/100)})
			}
		}
		add(true, usual, 100*growth)
		add(m >= 56, short, 20*growth)
		add(m < 24, ended, 50*growth)
		add(m == 59, lone, 7777)
		add(true, falling, 60.5-float64(m))
		add(m != 58, wild, 100*growth)
		add(m == 58, wild, 999999)
	}
	at, later := levelsOf(t, rows), start+71*month
	for store, bounds := range map[float64][2]float64{usual: {208, 225}, short: {39, 46}, ended: {60, 72}, falling: {0, 3}, wild: {208, 225}, 99: {20, 220}} {
		if got := at(later, store, 0); !(got > bounds[0] && got < bounds[1]) {
			t.Errorf("store %v has the level %v, want one within %v", store, got, bounds)
		}
	}
	if at(later, lone, 0) != at(later, 99, 0) {
		t.Error("a series of one row is in the model")
	}
	for _, s := range find(t, rows).Levels(false).Series {
		if slices.ContainsFunc(rows, func(row []float64) bool { return slices.Contains(s.Values, row[len(columns)]) }) {
			t.Errorf("store %v has a row's target as a level", s.Key)
		}
	}
}

func TestEarlierLevelsDoNotReadTheLatestRows(t *testing.T) {
	var levels [2][]float64
	for k, last := range []float64{1, 1.2} {
		var rows [][]float64
		for m := range 48 {
			rows = append(rows, []float64{start + float64(m)*month, 0, 0, 0, float64(50+m) * math.Pow(last, float64(m/36))})
		}
		levels[k] = find(t, rows).Levels(true).Series[0].Values
	}
	if !slices.Equal(levels[0], levels[1]) {
		t.Errorf("the last year moves the levels before it from %v to %v", levels[0], levels[1])
	}
}

func TestSumsMustBeAfforded(t *testing.T) {
	const stores, months = 50, 30
	var rows [][]float64
	for i := range stores * months {
		rows = append(rows, []float64{start + float64(i/stores)*month, float64(i % stores), 0, 0, 1})
	}
	s, tooMany := searchOf(t, rows), errors.New("too many")
	s.Afford = func(bytes float64) error {
		if bytes > 8*3*stores*months { // one copy of the sums
			return tooMany
		}
		return nil
	}
	if _, err := s.Find(); !errors.Is(err, tooMany) {
		t.Errorf("the error is %v", err)
	}
}

func TestFifteenMonthsTellGrowthFromTheSeason(t *testing.T) {
	for _, growth := range []float64{0, 0.1} {
		var rows [][]float64
		for day := range 450 {
			age := float64(day)
			rows = append(rows, []float64{start + age, 0, 0, 0, 100 + growth*age + 20*math.Sin(2*math.Pi*age/calendar.Year)})
		}
		if growth == 0 {
			if find(t, rows) != nil {
				t.Error("a season is taken for growth")
			}
		} else if got := levelsOf(t, rows)(start+550, 0, 0); math.Abs(got-155) > 6 {
			t.Errorf("the level is %v, want about 155", got)
		}
	}
}
