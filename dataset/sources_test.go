package dataset_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/dataset/parquet"
	"github.com/golearnelm/elm/dataset/xlsx"
)

var binary = dataset.Using(parquet.Reader(), xlsx.Reader())

// written returns a file that testdata/sources/make.py has written.
func written(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("../testdata/sources", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// checkGrid compares a grid, as show prints it, or else parts of the error, with want.
func checkGrid(t *testing.T, want string) func(*base.DenseInstances, error) {
	return func(grid *base.DenseInstances, err error) {
		t.Helper()
		if err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v\nwant %.300s", err, want)
		} else if err == nil && show(grid) != want {
			t.Errorf("got  %.900s\nwant %.900s", show(grid), want)
		}
	}
}

type loan struct {
	Amount     sql.NullFloat64 `elm:"amount"`
	Rate       *float32        `elm:"rate"`
	Children   sql.Null[uint8] `elm:"children"`
	Region     string          `elm:"region"`
	Insured    sql.NullBool    `elm:"insured"`
	Opened     time.Time       `elm:"opened"`
	LastSeen   sql.NullTime    `elm:"last_seen"`
	BranchCode *int64          `elm:"branch_code"`
	Loss       float64         `elm:"loss"`
}

// loans returns the rows of loans.csv as structs, and as a database driver gives them.
func loans(t *testing.T) (all []loan, result *fakeRows) {
	records, err := csv.NewReader(strings.NewReader(written(t, "loans.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	result = &fakeRows{names: records[0], types: strings.Fields("NUMERIC FLOAT4 INT4 TEXT BOOLEAN DATE TIMESTAMP INT8 FLOAT8")}
	for _, r := range records[1:] {
		number := func(j int) float64 { v, _ := strconv.ParseFloat(r[j], 64); return v }
		opened, _ := time.Parse(time.DateOnly, r[5])
		seen, _ := time.Parse(time.DateTime, r[6])
		code, _ := strconv.ParseInt(r[7], 10, 64)
		l := loan{
			sql.NullFloat64{Float64: number(0), Valid: r[0] != ""}, new(float32(number(1))), sql.Null[uint8]{V: uint8(number(2)), Valid: r[2] != ""},
			r[3], sql.NullBool{Bool: r[4] == "True", Valid: r[4] != ""}, opened, sql.NullTime{Time: seen, Valid: r[6] != ""}, &code, number(8),
		}
		values := []driver.Value{[]byte(r[0]), float64(*l.Rate), int64(number(2)), r[3], int64(strings.Count(r[4], "True")), opened, seen, code, l.Loss}
		for j := range r {
			if r[j] == "" {
				values[j] = nil
			}
		}
		if r[1] == "" {
			l.Rate = nil
		}
		if r[7] == "" {
			l.BranchCode = nil
		}
		all, result.rows = append(all, l), append(result.rows, values)
	}
	return all, result
}

// Each source gives the grid of the CSV file, bit for bit, but for pandas' capital in True.
func TestOneTableByEveryWayIn(t *testing.T) {
	trained, err := dataset.Read(strings.NewReader(written(t, "loans.csv")), dataset.AsCategorical("branch_code"))
	if err != nil {
		t.Fatal(err)
	}
	lower := strings.NewReplacer("True", "true", "False", "false")
	for name, opts := range map[string]options{
		"defaults": {binary},
		"options":  {binary, dataset.AsCategorical("branch_code", "children"), dataset.Missing("2", "0.1435"), dataset.Target("insured")},
		"model":    {binary, dataset.ForModel(schemaOf(trained))},
	} {
		t.Run(name, func(t *testing.T) {
			grid, err := dataset.Read(strings.NewReader(written(t, "loans.csv")), opts...)
			if err != nil {
				t.Fatal(err)
			}
			want := show(grid)
			if name != "model" {
				want = lower.Replace(want)
			}
			for _, file := range []string{"loans.parquet", "loans.jsonl", "loans.xlsx"} {
				checkReadings(t, []reading{{name: file, text: written(t, file), want: want, options: opts}})
			}
			structs, result := loans(t)
			checkGrid(t, want)(dataset.FromStructs(structs, opts...))
			checkGrid(t, want)(dataset.FromSQL(result.query(t), opts...))
		})
	}
}

func TestLibrariesAreLinkedOnlyByTheirPackages(t *testing.T) {
	for packages, want := range map[string]string{
		". ../golearnelm ../sparsemodel ../onnx": "", "./parquet": "parquet-go", "./xlsx": "excelize",
	} {
		out, err := exec.Command("go", append([]string{"list", "-deps"}, strings.Fields(packages)...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, library := range []string{"parquet-go", "excelize"} {
			if linked := strings.Contains(string(out), library); linked != (library == want) {
				t.Errorf("%s: links %s is %t", packages, library, linked)
			}
		}
	}
}
