// Package query reads the result of a database query. That can be read only once, so it is
// kept in memory.
package query

import (
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/cell"
)

// Read takes in all the rows.
func Read(rows *sql.Rows, hints layout.Hints) (*layout.Layout, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(types))
	for j, t := range types {
		names[j] = t.Name()
	}
	l := new(layout.Layout)
	if err := l.AddNamed(names); err != nil {
		return nil, err
	}
	var r layout.Row
	scanners := make([]any, len(types))
	for j, t := range types {
		scanners[j] = newScanner(&r, l.Columns[j], t.DatabaseTypeName())
	}
	kept := store{limit: hints.MaxMemory}
	for rows.Next() {
		r.Reset(kept.rows+1, false)
		if err := rows.Scan(scanners...); err != nil {
			return nil, fmt.Errorf("row %d: %w", r.Line, err)
		}
		if err := kept.add(&r); err != nil {
			return nil, err
		}
	}
	if err := rows.Err(); err != nil {
		return nil, fmt.Errorf("the query failed after %s: %w", layout.Count(kept.rows, "row"), err)
	}
	if kept.rows == 0 {
		return nil, errors.New("the query has no rows")
	}
	l.SetRows(kept.rows, kept.fill)
	return l, nil
}

// A scanner appends the values of one column to a row.
type scanner struct {
	row    *layout.Row
	column *layout.Column
	// What the column's type says of values that a driver gives as integers, floats or text.
	isBool, isSingle, isNumber bool
	// isInstant tells that the database keeps no zone, so that a time's is the machine's or the session's.
	isInstant bool
}

// newScanner takes the name of the column's type in the database, which may be unknown.
func newScanner(r *layout.Row, c *layout.Column, typeName string) *scanner {
	s := &scanner{row: r, column: c}
	name, _, _ := strings.Cut(strings.ToUpper(typeName), "(")
	switch name = strings.TrimSpace(name); name {
	case "BOOL", "BOOLEAN":
		s.isBool = true
	case "FLOAT4":
		s.isSingle, s.isNumber = true, true
	case "NUMERIC", "DECIMAL", "NUMBER", "FLOAT", "FLOAT8", "DOUBLE", "REAL":
		s.isNumber = true
	case "TIMESTAMPTZ":
		s.isInstant = true
	case "JSON", "JSONB", "ARRAY", "RECORD":
		c.Opaque = layout.Nested
	case "BYTEA", "BLOB", "MEDIUMBLOB", "LONGBLOB", "BINARY", "VARBINARY":
		c.Opaque = "binary"
	}
	if strings.HasPrefix(name, "_") || strings.HasSuffix(name, "[]") { // PostgreSQL's arrays
		c.Opaque = layout.Nested
	}
	return s
}

// Scan implements [sql.Scanner]. Drivers may also give types of their own.
func (s *scanner) Scan(value any) error {
	r := s.row
	switch v := reflect.ValueOf(value); {
	case value == nil || s.column.Opaque != "":
		r.AppendMissing()
	case v.CanInt() && s.isBool:
		r.AppendBool(v.Int() != 0)
	case v.CanInt():
		r.AppendInt(v.Int())
	case v.CanUint():
		r.AppendUint(v.Uint())
	case v.CanFloat() && (s.isSingle || v.Kind() == reflect.Float32):
		r.AppendFloat(cell.Widen(float32(v.Float())))
	case v.CanFloat():
		r.AppendFloat(v.Float())
	default:
		s.scanOther(value)
	}
	return nil
}

func (s *scanner) scanOther(value any) {
	switch v := value.(type) {
	case bool:
		s.row.AppendBool(v)
	case time.Time:
		if s.isInstant {
			v, s.column.Instants = v.UTC(), true
		}
		s.row.AppendTime(v)
	case string:
		s.scanText([]byte(v))
	case []byte:
		s.scanText(v)
	case fmt.Stringer:
		s.scanText([]byte(v.String()))
	default:
		s.column.Opaque = layout.Nested
		s.row.AppendMissing()
	}
}

func (s *scanner) scanText(text []byte) {
	if s.isNumber {
		s.row.AppendDecimal(text)
	} else {
		s.row.AppendText(text)
	}
}
