package dataset_test

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/golearnelm/elm/dataset"
)

// cellsOf returns the text of all cells, by column.
func cellsOf(t *testing.T, f *dataset.File) map[string]string {
	t.Helper()
	byName := map[string]string{}
	for j, c := range f.Summary().Columns {
		var cells []string
		for row, err := range f.Cells(t.Context(), j) {
			if err != nil {
				t.Fatal(err)
			}
			cells = append(cells, row[0])
		}
		byName[c.Name] = strings.Join(cells, "|")
	}
	return byName
}

func TestParquetTypes(t *testing.T) {
	want := map[string]string{
		"int8": "-8||7", "uint32": "4000000000||1", "int64": "-9007199254740993||5", "uint64": "18446744073709551615||0",
		"half": "-1.5||0.00000005960464477539063", "single": "0.1||", "short": "1.234||-0.05", "long": "-1234.5||0.25",
		"code": "123456789012345678901234567890||-3", "date": "1960-03-01||2024-02-29", "clock": "09:30:00||23:59:59.5",
		"millis": "2024-02-29T13:30:15.25Z||1969-12-31", "nanos": "2024-02-29T13:30:15.25Z||2000-01-01",
		"uuid":    "00000000-0000-0000-0000-000000000001||80000000-0000-0000-0000-000000000000",
		"nothing": "||", "list": "||", "record": "||", "bytes": "||", "flag": "true||false", "word": "yes||no",
	}
	for _, file := range []string{"types.parquet", "types.v2.parquet"} {
		f := open(t, written(t, file), binary, dataset.ForModel(dataset.Schema{Features: []dataset.Field{{Name: "int8"}}}))
		got := cellsOf(t, f)
		for name := range want {
			if got[name] != want[name] {
				t.Errorf("%s, %s: got %s, want %s", file, name, got[name], want[name])
			}
		}
		if notices := f.Summary().Notices; !slices.Contains(notices, `left out "list", "record" (nested)`) {
			t.Errorf("%s: the notices are %q", file, notices)
		}
	}
}

func TestParquetKeepsTheZonesAndIndexOfPandas(t *testing.T) {
	f := open(t, written(t, "zones.parquet"), binary)
	got, columns := cellsOf(t, f), f.Summary().Columns
	if got["berlin"] != "2024-01-15T09:00:00+01:00|2024-07-15T09:00:00+02:00" || got["fixed"] != "2024-01-15T09:00:00-03:30|2024-07-15T09:00:00-03:30" {
		t.Errorf("the cells are %q", got)
	}
	if columns[0].Role != dataset.RoleRowNames || columns[3].Role != dataset.RoleTarget {
		t.Errorf("the columns are %+v", columns)
	}
}

func TestWorkbooks(t *testing.T) {
	report := written(t, "report.xlsx")
	const sales = "day,opens,share,price,note,units* | 45322,<09:30:00>,0.07,1234.5678,1.5,3 | 45323,<10:00:00>,0.5,1.234,NaN,4 | 45324,<09:30:00>,NaN,NaN,2.25,5"
	inPercent := dataset.ForModel(dataset.Schema{Features: []dataset.Field{{Name: "share", Unit: "%"}}})
	checkReadings(t, []reading{
		{name: "first visible", text: report, options: options{binary}, want: sales, notice: `read the sheet "Sales" of`},
		{name: "by number", text: report, options: options{binary, dataset.Sheet("3")}, want: sales, notice: "1 formula without a saved value, first in D6"},
		{name: "decimal comma", text: report, options: options{binary, dataset.Decimal(',')}, want: sales, notice: "a row of totals"},
		{name: "by name", text: report, options: options{binary, dataset.Sheet("offset")}, want: "x,y* | 1,<a> | 2,<b> | 3,<a>"},
		{name: "trained on percentages", text: report, options: options{binary, inPercent}, want: "share | 7 | 50 | NaN"},
	})
	const sheet = "xl/worksheets/sheet1.xml"
	loans := written(t, "loans.xlsx")
	checkRefusals(t, []refusal{
		{name: "no such sheet", text: report, options: options{binary, dataset.Sheet("Costs")}, want: `names "Costs", but the sheets are "Old", "Empty"`},
		{name: "empty sheet", text: report, options: options{binary, dataset.Sheet("Empty")}, want: `the sheet "Empty" is empty`},
		{name: "no reader", text: report, options: options{dataset.Format("xlsx")}, want: "Using(xlsx.Reader())"},
		{name: "another archive", text: repack(t, loans, "", nil, "xl/workbook.xml"), options: options{binary}, want: "no .xlsx workbook"},
		{name: "sheet cut", text: repack(t, loans, sheet, func(s string) string { return s[:len(s)/2] }), options: options{binary}, want: "truncated or damaged...unexpected EOF"},
		{name: "sheet lost", text: repack(t, loans, "", nil, sheet), options: options{binary}, want: "truncated or damaged...sheet1.xml"},
		{name: "unpacks too far", text: repack(t, loans, sheet, func(s string) string { return s + strings.Repeat(" ", 2<<20) }),
			options: options{binary, dataset.MaxMemory(1 << 20)}, want: "unpacking the workbook...max-memory"},
		{name: "a far cell", options: options{binary}, want: "a sheet of 1048576 rows and 16384 columns...limit",
			text: repack(t, loans, sheet, strings.NewReplacer("</sheetData>", `<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>`).Replace)},
	})
}

// repack returns a zip archive with one part changed, and without some others.
func repack(t testing.TB, archive, name string, change func(string) string, without ...string) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))).File {
		content := string(must(io.ReadAll(must(f.Open()))))
		if f.Name == name {
			content = change(content)
		}
		if !slices.Contains(without, f.Name) {
			must(io.WriteString(must(w.Create(f.Name)), content))
		}
	}
	w.Close()
	return out.String()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestParquetPastTheLimit(t *testing.T) {
	type row struct {
		X float64
		Y string
	}
	pack := func(rows []row) string {
		var b bytes.Buffer
		if err := library.Write(&b, rows, library.Compression(&library.Snappy)); err != nil {
			t.Fatal(err)
		}
		return b.String()
	}
	tall, limit := pack(slices.Repeat([]row{{1, "a"}}, 200_000)), dataset.MaxMemory(2<<20)
	passes := 0
	checkRefusals(t, []refusal{
		{name: "page", text: pack([]row{{1, strings.Repeat("a", 3<<20)}}), options: options{binary, limit}, want: "unpacking one page of each column...max-memory"},
		{name: "rows", text: tall, options: options{binary, limit, dataset.Progress(func(_, _ int64) { passes++ })}, want: "a grid of 200000 rows...stream the file"},
	})
	rows := 0
	for batch, err := range open(t, tall, binary, limit).Batches(t.Context()) {
		_, n := must(batch, err).Size()
		rows += n
	}
	if passes > 0 || rows != 200_000 {
		t.Errorf("the refusal came after %d reports of progress, and the stream has %d rows", passes, rows)
	}
}

// A cut file is always an error. So is a changed byte, unless the format has no checksum for
// it; the table then keeps its rows.
func TestDamagedBinaryFiles(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	trials := map[string]int{"loans.parquet": 100, "types.parquet": 200, "types.v2.parquet": 200, "report.xlsx": 30}
	for _, name := range slices.Sorted(maps.Keys(trials)) { // they share the generator
		whole := written(t, name)
		want := open(t, whole, binary).Summary().Rows
		for range trials[name] {
			at := 8 + rng.IntN(len(whole)-8)
			checkGrid(t, "is truncated or damaged")(dataset.Read(strings.NewReader(whole[:at]), binary))
			changed := []byte(whole)
			changed[at] ^= byte(1 + rng.IntN(255))
			f, err := dataset.OpenReader(t.Context(), bytes.NewReader(changed), binary)
			if err != nil {
				checkPrintable(t, err.Error())
			} else if rows := f.Summary().Rows; rows != want {
				t.Errorf("%s with byte %d changed has %d rows", name, at, rows)
			}
		}
	}
}

func FuzzParquet(f *testing.F) {
	fuzzFormat(f, binary, written(f, "types.parquet"), written(f, "types.v2.parquet"), written(f, "zones.parquet"))
}

func FuzzSheet(f *testing.F) {
	report := written(f, "report.xlsx")
	f.Add(`<row><c t="inlineStr"><is><t>x</t></is></c><c t="e"><v>y</v></c></row><row r="3"><c r="A3" s="1"><v>1.5</v></c><c t="b"><v>1</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		changed := repack(t, report, "xl/worksheets/sheet2.xml", func(string) string {
			return `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>` + rows + "</sheetData></worksheet>"
		})
		checkAnyInput(t, changed, binary, dataset.Sheet("2"), dataset.MaxMemory(1<<24))
	})
}
