package dataset_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/golearnelm/elm/dataset"
)

// column makes a file with the given cells as x, and a constant target.
func column(cells ...string) string { return "x;y\n" + strings.Join(cells, ";k\n") + ";k\n" }

// shown is the grid of such a file.
func shown(cells ...string) string { return "x,y* | " + strings.Join(cells, ",<k> | ") + ",<k>" }

func TestColumnTypes(t *testing.T) {
	checkReadings(t, []reading{
		{name: "missing category", text: column("a", "", "NA", "None"), want: shown("<a>", "<?>", "<?>", "<None>")},
		{name: "numbers among words", text: column("1", "2", "3+", "3+"), want: shown("<1>", "<2>", "<3+>", "<3+>"), notice: `"3+" on line 4`},
		{name: "inf as a word", text: column("inf", "sup", "sup"), want: shown("<inf>", "<sup>", "<sup>")},
		{name: "codes", text: column("1a", "2a"), want: shown("<1a>", "<2a>")},
		{name: "percentages", text: column("5%", "7,5 %"), want: shown("5", "7.5"), notice: `unit "%"`},
		{name: "money", text: column("$3.50", "($1,234.25)", "$(2)"), want: shown("3.5", "-1234.25", "-2"), notice: `unit "$"`},
		{
			name: "many numbers and words", text: column(strings.Fields("1 2 3 4 5 6 7 8 <1 <2 >8 n.d.")...),
			want: "y*" + strings.Repeat(" | <k>", 12), notice: `is left out, since it has words such as "<1" on line 10`,
		},
		{name: "truth values", text: column("TRUE", "true", "TRUE", "False"), want: shown("<TRUE>", "<TRUE>", "<TRUE>", "<False>")},
		{name: "letter case", text: column("Aa", "AA"), want: shown("<Aa>", "<AA>"), notice: `both "AA" and "Aa"`},
		{name: "empty", text: column("", ""), want: "y* | <k> | <k>", notice: `left out "x" (empty)`},
		{name: "missing option", text: column("1", "-999", "none"), options: options{dataset.Missing("-999"), dataset.Missing("none")}, want: shown("1", "NaN", "NaN")},
		{name: "categorical option", text: column("01", "1"), options: options{dataset.AsCategorical("x")}, want: shown("<01>", "<1>")},
		{name: "numeric option", text: column("", ""), options: options{dataset.AsNumeric("1")}, want: shown("NaN", "NaN")},
		{name: "ignore option", text: column("1", "2", "oops"), options: options{dataset.Ignore("x")}, want: "y* | <k> | <k> | <k>"},
		{name: "decimal comma option", text: column("1,234"), options: options{dataset.Decimal(',')}, want: shown("1.234")},
		{name: "decimal point option", text: column("1,234"), options: options{dataset.Decimal('.')}, want: shown("1234")},
		{name: "mark from a later row", text: column("1,234", "0,5"), want: shown("1.234", "0.5")},
		{name: "three decimals", text: "x,y\n1.234,k\n", want: shown("1.234")},
	})
}

func TestDates(t *testing.T) {
	checkReadings(t, []reading{
		{name: "ISO", text: column("2024-01-31", "2024-01-31T06:00:00", "2024-01-31 12:00:00+02:00", ""), want: shown("45322", "45322.25", "45322.5", "NaN")},
		{name: "day first", text: column("01/02/2024", "31/01/2024"), want: shown("45323", "45322")},
		{name: "month first", text: column("2/1/2024 6:00 PM", "1/31/2024"), want: shown("45323.75", "45322")},
		{name: "month names", text: column("Jan 31, 2024"), want: shown("45322")},
		{name: "short years", text: column("31-Jan-24"), want: shown("45322"), notice: "1969 to 2068"},
		{name: "short years after points", text: column("01.02.24 6:00 pm", "31.01.24"), want: shown("45323.75", "45322")},
		{name: "versions", text: column("1.2.10", "1.3.11"), want: shown("<1.2.10>", "<1.3.11>")},
		{name: "order given", text: column("01/02/2024"), options: options{dataset.DateFormat("dd/MM/yyyy")}, want: shown("45323")},
		{name: "digits only", text: column("20240131"), options: options{dataset.DateFormat("yyyyMMdd")}, want: shown("45322")},
		{name: "other numbers stay", text: column("20240131", "5"), options: options{dataset.DateFormat("yyyyMMdd")}, want: shown("20240131", "5")},
	})
}

func TestDoubtfulColumns(t *testing.T) {
	numbers := func(word string, every int) string {
		return "x,y\n" + repeat(3000, func(i int) string {
			if i%every == every-1 {
				return word + ",k"
			}
			return fmt.Sprint(i, ",k")
		})
	}
	checkRefusals(t, []refusal{
		{name: "stray word", text: column("1", "oops", "3"), want: `line 3, column 1 ("x"): "oops" is not a number...missing option...categorical`},
		{name: "stray in the first row", text: column("oops", "2", "3"), want: `line 2, column 1 ("x"): "oops"`},
		{name: "stray without a header", text: "oops,a,b\n1,a,b\n2,a,b\n", want: `line 1, column 1: "oops"...header option`},
		{name: "stray in the last row", text: numbers("oops", 3000), want: `line 3001, column 1 ("x"): "oops"`},
		{name: "common word for missing", text: numbers("unknown", 2), want: `line 3, column 1 ("x"): "unknown"`},
		{name: "control codes", text: column("1", "2", "\x1b[2J"), want: `"\x1b[2J"`},
		{name: "other unit", text: column("1 kg", "2 kg", "3 lb"), want: `"3 lb" is not a number with the unit "kg"`},
		{name: "infinity", text: column("1", "-Inf"), want: `line 3..."-Inf" is infinite`},
		{name: "overflow", text: column("1.5", "1e999"), want: `line 3..."1e999" is infinite or too large`},
		{name: "comma in doubt", text: column("12", "1,234"), want: `line 3, column 1 ("x"): "1,234"...decimal option`},
		{name: "point in doubt", text: column("1.234"), want: "decimal option"},
		{name: "two marks", text: column("1.5", "2,5"), want: `line 3..."2,5" has another decimal mark than "1.5" on line 2`},
		{name: "wrong decimal option", text: column("1.5", "2.5"), options: options{dataset.Decimal(',')}, want: `line 2..."1.5"...decimal option`},
		{name: "wrong decimal option, some whole", text: column("1", "1,5", "2,5"), options: options{dataset.Decimal('.')}, want: `line 3..."1,5"...decimal option`},
		{name: "date in doubt", text: column("01/01/2024", "01/02/2024"), want: `line 3..."01/02/2024"...date-format option`},
		{name: "impossible date", text: column("2024-01-31", "2024-02-01", "2024-02-31"), want: `"2024-02-31" is not a date`},
		{name: "forced numeric", text: column("a", "b"), options: options{dataset.AsNumeric("x")}, want: `"a" is not a number`},
	})
}

func TestIDsAreLeftOut(t *testing.T) {
	for _, rows := range []int{12, 5000} {
		text := "id,note,town,y\n" + repeat(rows, func(i int) string {
			return fmt.Sprintf("P%d,seen on day %d of the trial,town %c,%d", i, i, 'a'+i%3, i%2)
		})
		want := []dataset.Column{
			{Name: "id", Kind: dataset.Text, Role: dataset.RoleLeftOut, Reason: "IDs or free text"},
			{Name: "note", Kind: dataset.Text, Role: dataset.RoleFeature},
			{Name: "town", Kind: dataset.Categorical, Role: dataset.RoleFeature, Categories: 3},
			{Name: "y", Kind: dataset.Numeric, Role: dataset.RoleTarget},
		}
		if got := open(t, text).Summary().Columns; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if got := open(t, text, dataset.AsCategorical("id")).Summary().Columns[0]; got.Categories != rows {
			t.Errorf("forced to be categorical, the IDs are %+v", got)
		}
	}
}

func TestSummary(t *testing.T) {
	got := open(t, ",x,skip,y\n1,NA,,b\n2,1,u,\n3,2,u,a\n4,3,u,b\n", dataset.Ignore("skip")).Summary()
	want := dataset.Summary{
		Format: "csv", Rows: 4, Unlabelled: 1, Features: 2, Missing: 3,
		Columns: []dataset.Column{
			{Name: "#1", Kind: dataset.Numeric, Role: dataset.RoleRowNames, Reason: "row names"},
			{Name: "x", Kind: dataset.Numeric, Role: dataset.RoleFeature, Missing: 1},
			{Name: "skip", Kind: dataset.Categorical, Role: dataset.RoleLeftOut, Missing: 1, Reason: "ignored"},
			{Name: "y", Kind: dataset.Categorical, Role: dataset.RoleTarget, Missing: 1, Categories: 2},
		},
		Classes: []dataset.Class{{Label: "a", Rows: 1}, {Label: "b", Rows: 2}},
		Notices: []string{`left out "#1" (row names)`, "skipped 1 row without a target"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
