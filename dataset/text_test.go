package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
)

func TestColumnsOfManyValuesAreKeptIfTheyMayHelp(t *testing.T) {
	for name, c := range map[string]struct {
		cell    func(i int) string
		options []dataset.Option
		want    dataset.Role
	}{
		"IDs":                   {func(i int) string { return fmt.Sprint("id", i) }, nil, dataset.RoleLeftOut},
		"IDs of one rank":       {func(i int) string { return fmt.Sprint("id", i) }, []dataset.Option{dataset.Part()}, dataset.RoleFeature},
		"codes that come late":  {func(i int) string { return fmt.Sprint("id", i%4000) }, nil, dataset.RoleFeature},
		"ideographs":            {func(i int) string { return fmt.Sprint("東京", i) }, nil, dataset.RoleFeature},
		"emoji":                 {func(i int) string { return string([]rune{'😀' + rune(i%80), '🐀' + rune(i/80)}) }, nil, dataset.RoleFeature},
		"paths":                 {func(i int) string { return fmt.Sprintf("/shop/aisle%d/item%d", i%30, i) }, nil, dataset.RoleFeature},
		"a huge first text":     {func(i int) string { return fmt.Sprint(strings.Repeat("so ", 100_000*max(1-i, 0)), "long ", i) }, nil, dataset.RoleFeature},
		"IDs in pieces":         {func(i int) string { return fmt.Sprintf("INV-%04x-%d", i*i*i%65521, i) }, nil, dataset.RoleLeftOut},
		"numbers named as text": {func(i int) string { return fmt.Sprint(i) }, []dataset.Option{dataset.AsText("x")}, dataset.RoleFeature},
	} {
		text := "x,z,y\n" + repeat(6000, func(i int) string { return fmt.Sprintf("%s,%d,%d", c.cell(i), i%7, i%2) })
		if got := open(t, text, c.options...).Summary().Columns[0]; got.Kind != dataset.Text || got.Role != c.want {
			t.Errorf("%s: the column is %+v, want the role %s", name, got, c.want)
		}
	}
}

func TestEachBatchHasOnlyItsOwnTexts(t *testing.T) {
	cell := func(i int) string {
		if i%10 == 0 {
			return "?"
		}
		return fmt.Sprint("the row ", i)
	}
	text := "x,y\n" + repeat(9000, func(i int) string { return fmt.Sprintf("%s,%d", strings.Replace(cell(i), "?", "NA", 1), i%2) })
	done, batches := 0, 0
	for g, err := range open(t, text).Batches(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		_, rows := g.Size()
		x := g.AllAttributes()[0].(*base.CategoricalAttribute)
		spec, _ := g.GetAttribute(x)
		for i := range rows {
			if got := x.GetStringFromSysVal(g.Get(spec, i)); got != cell(done+i) || len(x.GetValues()) > rows {
				t.Fatalf("row %d is %q, among %d values", done+i, got, len(x.GetValues()))
			}
		}
		done, batches = done+rows, batches+1
	}
	if done != 9000 || batches < 2 {
		t.Errorf("%d batches have %d rows", batches, done)
	}
}

func TestATextIsNoTarget(t *testing.T) {
	const text = "y,x\n1,good\n2,bad\n"
	if got := open(t, text, dataset.AsText("x")).Summary().Columns[0]; got.Role != dataset.RoleTarget {
		t.Errorf("the column before the text is %+v", got)
	}
	if _, err := dataset.Read(strings.NewReader(text), dataset.AsText("x"), dataset.Target("x")); err == nil || !strings.Contains(err.Error(), "named by both") {
		t.Errorf("the error is %v", err)
	}
}
