package main

import (
	"database/sql"
	"encoding/csv"
	"math"
	"os"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/dataset/parquet"
	"github.com/golearnelm/elm/dataset/xlsx"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

// loans starts the name of each file of one table, which pandas has written.
const loans = "../../testdata/sources/loans"

type loan struct {
	Amount     sql.NullFloat64
	Rate       *float32
	Children   *int
	Region     sql.NullString
	Insured    sql.NullBool
	Opened     sql.NullTime
	LastSeen   sql.NullTime
	BranchCode *int64
	Loss       float64
}

// eachDatabase runs a test on SQLite and, under .ci/databases, on PostgreSQL. Each has the loans.
func eachDatabase(t *testing.T, test func(t *testing.T, db *sql.DB, isPostgres bool)) {
	for driver, source := range map[string]string{"sqlite": ":memory:", "pgx": os.Getenv("ELM_POSTGRES")} {
		t.Run(driver, func(t *testing.T) {
			if source == "" {
				t.Skip(".ci/databases starts PostgreSQL, and sets ELM_POSTGRES")
			}
			db := must(sql.Open(driver, source))
			defer db.Close()
			db.SetMaxOpenConns(1) // The table is the connection's own.
			must(db.Exec(`CREATE TEMPORARY TABLE loans (amount NUMERIC(6,3), rate REAL, children INTEGER, region TEXT, insured BOOLEAN,
				opened DATE, last_seen TIMESTAMP, branch_code BIGINT, loss DOUBLE PRECISION)`))
			content := strings.NewReplacer("True", "1", "False", "0").Replace(string(must(os.ReadFile(loans + ".csv"))))
			for _, record := range must(csv.NewReader(strings.NewReader(content)).ReadAll())[1:] {
				values := make([]any, len(record))
				for j, text := range record {
					values[j] = sql.NullString{String: text, Valid: text != ""}
				}
				must(db.Exec("INSERT INTO loans VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)", values...))
			}
			test(t, db, driver == "pgx")
		})
	}
}

func scanLoans(t *testing.T, db *sql.DB) (all []loan) {
	rows := must(db.Query("SELECT * FROM loans"))
	for rows.Next() {
		var l loan
		if err := rows.Scan(&l.Amount, &l.Rate, &l.Children, &l.Region, &l.Insured, &l.Opened, &l.LastSeen, &l.BranchCode, &l.Loss); err != nil {
			t.Fatal(err)
		}
		all = append(all, l)
	}
	if err := rows.Err(); err != nil || len(all) != 150 {
		t.Fatalf("got %d rows, %v", len(all), err)
	}
	return all
}

// The default model is trained on each source, and predicts the rows of each, and the structs.
func TestOneTableGivesTheSamePredictions(t *testing.T) {
	options := []dataset.Option{dataset.Using(parquet.Reader(), xlsx.Reader()), dataset.AsCategorical("branch_code")}
	eachDatabase(t, func(t *testing.T, db *sql.DB, _ bool) {
		structs := scanLoans(t, db)
		grids := map[string]*base.DenseInstances{
			"the query": must(dataset.FromSQL(must(db.Query("SELECT * FROM loans")), options...)),
			"structs":   must(dataset.FromStructs(structs, options...)),
		}
		for _, format := range []string{".csv", ".parquet", ".jsonl", ".xlsx"} {
			grids[format] = must(dataset.Load(loans+format, options...))
		}
		want := predictions(fit(t, grids[".csv"]), grids[".csv"])
		compare := func(what string, got []float64) {
			for i := range want {
				if !(math.Abs(got[i]-want[i]) <= 1e-9) {
					t.Fatalf("%s, row %d: got %v, want %v", what, i+1, got[i], want[i])
				}
			}
		}
		if want[0] == want[1] {
			t.Fatal("the model is a constant")
		}
		for trained, grid := range grids {
			e := fit(t, grid)
			for predicted, grid := range grids {
				compare("trained on "+trained+", predicting "+predicted, predictions(e, grid))
			}
			binding, bound := must(sparsemodel.Bind[loan](e.Model())), make([]float64, len(structs))
			for i := range structs {
				must(0, binding.Scores(bound[i:i+1], &structs[i]))
			}
			compare("trained on "+trained+", bound", bound)
		}
	})
}

func fit(t *testing.T, grid base.FixedDataGrid) golearnelm.Estimator {
	e := golearnelm.NewRefinedRegressor()
	if err := e.Fit(grid); err != nil {
		t.Fatal(err)
	}
	return e
}

func predictions(e golearnelm.Estimator, grid base.FixedDataGrid) (values []float64) {
	predicted := must(e.Predict(grid))
	spec := must(predicted.GetAttribute(predicted.AllClassAttributes()[0]))
	_, rows := predicted.Size()
	for i := range rows {
		values = append(values, base.UnpackBytesToFloat(predicted.Get(spec, i)))
	}
	return values
}

func TestAnErrorAmongTheRows(t *testing.T) {
	eachDatabase(t, func(t *testing.T, db *sql.DB, _ bool) {
		// The absolute value of the lowest integer overflows, and so fails for the first loan above 890.
		rows := must(db.Query("SELECT amount, abs(-9223372036854775807 - CASE WHEN amount > 890 THEN 1 ELSE 0 END) FROM loans"))
		if _, err := dataset.FromSQL(rows); err == nil || !strings.Contains(err.Error(), "the query failed after") {
			t.Errorf("got %v", err)
		}
	})
}

func TestNestedAndBinaryColumns(t *testing.T) {
	eachDatabase(t, func(t *testing.T, db *sql.DB, isPostgres bool) {
		columns, want := "doc JSON, image BLOB", `left out "doc" (nested); left out "image" (binary)`
		if isPostgres {
			columns, want = "doc JSONB, tags TEXT[], image BYTEA", `left out "doc", "tags" (nested); left out "image" (binary)`
		}
		must(db.Exec("CREATE TEMPORARY TABLE extras (" + columns + ")"))
		must(db.Exec(`INSERT INTO extras (doc, image) VALUES ('{"a": 1}', 'xy')`))
		var notices []string
		must(dataset.FromSQL(must(db.Query("SELECT extras.*, amount, loss FROM extras, loans")), dataset.Notices(func(n string) { notices = append(notices, n) })))
		if got := strings.Join(notices, "; "); got != want {
			t.Errorf("the notices are %q", got)
		}
	})
}
