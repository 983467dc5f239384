package dataset

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/structs"
)

// FromStructs returns the grid of a slice of structs, or of pointers to them. It is the
// grid that [Load] gives for the same table in a file, so the last field is the target
// unless an option names another.
//
// Each exported field is a column, named by its tag `elm:"name"` or else by its own name.
// The tag `elm:"-"` leaves it out. The fields of an embedded struct stand in its place.
//
// A field may be a number, a string, a bool or a [time.Time], which keeps the hour of its own
// zone. It may also be a pointer to one, or a type like [database/sql.NullString]. A nil, a
// NULL, a NaN, a blank string and the zero time are missing values. Any other type is an error.
func FromStructs[T any](rows []T, options ...Option) (*base.DenseInstances, error) {
	return fromMemory(formatStructs, options, func(layout.Hints) (*layout.Layout, error) { return layoutOfStructs(rows) })
}

// fromMemory returns the grid of rows that are in no file.
func fromMemory(format string, options []Option, read func(layout.Hints) (*layout.Layout, error)) (*base.DenseInstances, error) {
	s, err := newSettings(append(slices.Clip(options), Whole()))
	if err != nil {
		return nil, err
	}
	head, err := read(s.Hints)
	if err != nil {
		return nil, inFile(format, err)
	}
	t := &table{settings: s, format: format, head: head, notes: head.Notes}
	if err := t.analyse(context.Background()); err != nil {
		return nil, inFile(format, err)
	}
	return wholeGrid(newFile(format, t), nil)
}

func layoutOfStructs[T any](rows []T) (*layout.Layout, error) {
	fields, err := structs.Fields[T]()
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("the slice has no rows")
	}
	if reflect.TypeFor[T]().Kind() == reflect.Pointer {
		for i, row := range rows {
			if reflect.ValueOf(row).IsNil() {
				return nil, fmt.Errorf("row %d is nil", i+1)
			}
		}
	}
	names := make([]string, len(fields))
	for j, f := range fields {
		names[j] = f.Name
	}
	l := new(layout.Layout)
	if err := l.AddNamed(names); err != nil {
		return nil, err
	}
	for j, f := range fields {
		l.Columns[j].Quoted = f.Kind == structs.String
		if f.Kind == structs.Unreadable {
			l.Columns[j].Opaque = fmt.Sprint("of type ", f.Type)
		}
	}
	l.SetRows(len(rows), func(r *layout.Row, i int) {
		for j := range fields {
			appendField(r, &fields[j], &rows[i])
		}
	})
	return l, nil
}

func appendField[T any](r *layout.Row, f *structs.Field, of *T) {
	switch v, present := structs.Get(f, of); {
	case !present || f.Kind == structs.Unreadable:
		r.AppendMissing()
	case f.Kind == structs.Float:
		r.AppendFloat(v.Float())
	case f.Kind == structs.Int:
		r.AppendInt(v.Int())
	case f.Kind == structs.Uint:
		r.AppendUint(v.Uint())
	case f.Kind == structs.Bool:
		r.AppendBool(v.Bool())
	case f.Kind == structs.Time:
		r.AppendTime(v.Time())
	default:
		r.AppendString(v.Text())
	}
}
