package sparsemodel

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/structs"
)

// A Binding predicts from structs of one type. It is safe for concurrent use. Its methods
// do not allocate, unless a string holds a number with a unit or with marks between thousands.
type Binding[T any] struct {
	model   *Model
	fields  []boundField // one for each feature
	buffers sync.Pool    // of *rowBuffer
}

// A rowBuffer is the working memory of one call.
type rowBuffer struct {
	cells []float64
	text  []byte // of a value that stands for a category
}

// Bind checks the struct type T against a model. Fields are named, and their values are read,
// as by dataset.FromStructs: by the tag `elm:"name"` or else by their own name, in which
// letter case and separators may differ. Extra fields are ignored.
//
// A number needs a field of a numeric type, and a date a [time.Time]. A category needs a
// string, or the bool, number or time that it spells. A string also serves for a date, for a
// number with a unit, and for a number that was a string in training. Pointers and types like
// sql.NullString give missing values. An absent field, or one of another type, is an error
// that names it.
func Bind[T any](m *Model) (*Binding[T], error) {
	if m.empty() {
		return nil, errEmpty
	}
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		return nil, fmt.Errorf("sparsemodel: bind the type %v, and not the pointer to it", t.Elem())
	}
	fields, err := structs.Fields[T]()
	if err != nil {
		return nil, fmt.Errorf("sparsemodel: %w", err)
	}
	names, byName := make([]string, len(fields)), make(map[string]structs.Field, len(fields))
	for k, f := range fields {
		names[k], byName[f.Name] = f.Name, f
	}
	b := &Binding[T]{model: m, fields: make([]boundField, len(m.fields))}
	var absent []string
	for j, name := range m.matchNames(names) {
		if name == "" {
			absent = append(absent, m.fields[j].name)
			continue
		}
		if b.fields[j], err = m.bindField(j, byName[name]); err != nil {
			return nil, fmt.Errorf("sparsemodel: the field %s of %v is of type %v, but the feature %s %w",
				byName[name].GoName, t, byName[name].Type, cell.Quote(m.fields[j].name), err)
		}
	}
	if absent != nil {
		return nil, fmt.Errorf("sparsemodel: %v has no field for %s; add one, or name one by a tag such as `elm:%q`", t, cell.QuoteList(absent), absent[0])
	}
	b.buffers.New = func() any { return &rowBuffer{cells: make([]float64, m.Width())} }
	return b, nil
}

// Scores is [Model.Scores] for a struct.
func (b *Binding[T]) Scores(dst []float64, v *T) error {
	row, err := b.read(v)
	if err == nil {
		err = b.model.Scores(dst, row.cells)
		b.buffers.Put(row)
	}
	return err
}

// Label is [Model.Label] for a struct.
func (b *Binding[T]) Label(v *T) (label string, err error) {
	row, err := b.read(v)
	if err == nil {
		label, err = b.model.Label(row.cells)
		b.buffers.Put(row)
	}
	return label, err
}

// Probabilities is [Model.Probabilities] for a struct.
func (b *Binding[T]) Probabilities(dst []float64, v *T) error {
	row, err := b.read(v)
	if err == nil {
		err = b.model.Probabilities(dst, row.cells)
		b.buffers.Put(row)
	}
	return err
}

// AppendRow appends the row of a struct to dst, for the model's other methods and for a [Monitor].
func (b *Binding[T]) AppendRow(dst []float64, v *T) ([]float64, error) {
	row, err := b.read(v)
	if err == nil {
		dst = append(dst, row.cells...)
		b.buffers.Put(row)
	}
	return dst, err
}

// read returns the row of a struct, to be put back in b.buffers.
func (b *Binding[T]) read(v *T) (*rowBuffer, error) {
	switch {
	case b == nil || b.model == nil:
		return nil, errors.New("sparsemodel: the binding is empty; get one from Bind")
	case v == nil:
		return nil, errors.New("sparsemodel: the struct is nil")
	}
	row := b.buffers.Get().(*rowBuffer)
	cells := row.cells
	clear(cells[len(b.fields):]) // A category, or a blank, sets no cells of words.
	for j := range b.fields {
		f := &b.fields[j]
		value, known := structs.Get(&f.Field, v)
		switch {
		case !known:
			cells[j], known = f.missing, true
		case f.isPlain && f.Kind == structs.Float:
			cells[j] = value.Float()
		case f.isPlain && f.Kind == structs.Int:
			cells[j] = float64(value.Int())
		default:
			cells[j], known = f.quickCell(value)
		}
		if known {
			continue
		}
		if err := f.store(row, j, value); err != nil {
			return nil, fmt.Errorf("sparsemodel: field %s: %w", f.GoName, err)
		}
	}
	return row, nil
}
