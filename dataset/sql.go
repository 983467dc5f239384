package dataset

import (
	"database/sql"
	"errors"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/query"
)

// FromSQL returns the grid of a query's result, and closes the rows. It is the grid that
// [Load] gives for the same table in a file, so the last column is the target unless an
// option names another.
//
// Numbers, truth values and times go by their columns' types, text is read as in a file,
// and NULL is a missing value. Arrays, JSON and binary columns are left out. If the
// rows end in an error, such as a lost connection or a cancelled query, so does FromSQL.
func FromSQL(rows *sql.Rows, options ...Option) (*base.DenseInstances, error) {
	if rows == nil {
		return nil, errors.New("the rows are nil")
	}
	defer rows.Close()
	return fromMemory(formatSQL, options, func(hints layout.Hints) (*layout.Layout, error) { return query.Read(rows, hints) })
}
