// Sqlite trains the default model on the result of a query, and saves it. Any other
// driver of database/sql serves as well.
//
// It is a module of its own, so run it in its folder:
//
//	go run . -db shop.db -query 'SELECT * FROM orders' -model orders.elm
//
// Without -db, it makes up a table of orders in memory.
package main

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"io"
	"log"
	"net/url"
	"os"

	_ "modernc.org/sqlite"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

// madeUp creates 2,000 orders. Heavy ones by road are late, and some have no weight on record.
const madeUp = `
CREATE TABLE orders (placed DATE, kilograms REAL, route TEXT, gift BOOLEAN, outcome TEXT);
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2000),
	drawn AS (SELECT n, n * n % 997 / 50.0 AS kilograms, iif(n % 3, 'road', 'air') AS route FROM numbers)
INSERT INTO orders
SELECT date('2024-01-01', n * 7 % 365 || ' days'), iif(n % 23, kilograms, NULL), route, n % 5 = 0,
	iif(route = 'road' AND kilograms > 9, 'late', 'on time')
FROM drawn`

func main() {
	path := flag.String("db", "", "an SQLite `file`")
	query := flag.String("query", "SELECT * FROM orders", "the rows to learn from, with the class last")
	model := flag.String("model", "orders.elm", "model `file` to write")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *path, *query, *model); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer, path, query, modelPath string) error {
	source := "file:" + url.PathEscape(path) + "?mode=ro"
	if path == "" {
		source = ":memory:"
	}
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return err
	}
	defer db.Close()
	if path == "" {
		db.SetMaxOpenConns(1) // Each connection has a memory of its own.
		if _, err := db.ExecContext(ctx, madeUp); err != nil {
			return err
		}
	}

	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	data, err := dataset.FromSQL(rows, dataset.Notices(func(notice string) { fmt.Fprintln(w, "Note:", notice) }))
	if err != nil {
		return err
	}
	cls := golearnelm.NewRefinedELM()
	if err := cls.Fit(data); err != nil {
		return err
	}
	if err := cls.Save(modelPath); err != nil {
		return err
	}
	report := cls.Report()
	fmt.Fprintf(w, "Saved %s\nRows: %d\nHeld-out accuracy: %.1f%%\n", modelPath, report.Rows, 100*report.Score)
	return nil
}
