package dataset_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/data/grid"
)

// fakeRows are a database, all of whose queries give these rows. Real drivers take long to
// compile, and are tested in the module examples/sqlite.
type fakeRows struct {
	driver.Conn
	names, types []string
	rows         [][]driver.Value
	end          error // after the rows, in place of io.EOF
}

func (f *fakeRows) Connect(context.Context) (driver.Conn, error) { return f, nil }
func (f *fakeRows) Driver() driver.Driver                        { return nil }
func (f *fakeRows) Close() error                                 { return nil }
func (f *fakeRows) Columns() []string                            { return f.names }
func (f *fakeRows) ColumnTypeDatabaseTypeName(j int) string      { return f.types[j] }

func (f *fakeRows) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return f, nil
}

func (f *fakeRows) Next(dst []driver.Value) error {
	if len(f.rows) == 0 && f.end != nil {
		return f.end
	} else if len(f.rows) == 0 {
		return io.EOF
	}
	copy(dst, f.rows[0])
	f.rows = f.rows[1:]
	return nil
}

func (f *fakeRows) query(t *testing.T) *sql.Rows {
	t.Helper()
	db := sql.OpenDB(f)
	t.Cleanup(func() { db.Close() })
	rows, err := db.QueryContext(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestFromSQL(t *testing.T) {
	result := &fakeRows{
		names: strings.Fields("price note doc tags image note y"),
		types: strings.Fields("DECIMAL(6,3) TEXT JSONB _INT4 BYTEA TEXT INT8"),
		rows:  [][]driver.Value{{"1.234", "1,5", "{}", "{1}", []byte{0}, nil, int64(1)}, {nil, []byte("2"), nil, nil, nil, " a ", int64(0)}},
	}
	var notices []string
	checkGrid(t, "price,note,note (2),y* | 1.234,1.5,<?>,1 | NaN,2,<a>,0")(
		dataset.FromSQL(result.query(t), dataset.Notices(func(n string) { notices = append(notices, n) })))
	if !slices.Contains(notices, `left out "doc", "tags" (nested)`) || !slices.Contains(notices, `left out "image" (binary)`) {
		t.Errorf("the notices are %q", notices)
	}
}

func TestAnInstantDoesNotDependOnTheDriversZone(t *testing.T) {
	noon := time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, zone := range []*time.Location{time.UTC, time.FixedZone("", -6*3600)} {
		result := &fakeRows{
			names: []string{"at", "y"}, types: []string{"TIMESTAMPTZ", "INT8"},
			rows: [][]driver.Value{{noon.In(zone), int64(1)}, {noon.Add(12 * time.Hour).In(zone), int64(0)}},
		}
		g, err := dataset.FromSQL(result.query(t))
		checkGrid(t, "at,y* | 45352.5,1 | 45353,0")(g, err)
		if columns, err := grid.New(g); err != nil || !columns.Columns()[0].Reading.Dates.IsUTC() {
			t.Errorf("a model would not know to take later times in UTC: %v", err)
		}
	}
}

func TestFromSQLNeverGivesAShorterTable(t *testing.T) {
	_, result := loans(t)
	result.end = errors.New("the connection is lost")
	if _, err := dataset.FromSQL(result.query(t)); !errors.Is(err, result.end) || !strings.Contains(err.Error(), "after 150 rows") {
		t.Errorf("got %v", err)
	}
	checkGrid(t, "the connection is lost")(dataset.FromSQL(result.query(t)))
	result.end = nil
	checkGrid(t, "the query has no rows")(dataset.FromSQL(result.query(t)))
	checkGrid(t, "the rows are nil")(dataset.FromSQL(nil))

	closed := result.query(t)
	closed.Close()
	checkGrid(t, "closed")(dataset.FromSQL(closed))
	_, result = loans(t)
	checkGrid(t, "raise the max-memory option")(dataset.FromSQL(result.query(t), dataset.MaxMemory(50)))
}
