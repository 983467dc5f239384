// Package structs finds the columns of a struct type, and reads their values. Training and
// serving share it, so that a field means the same in both.
package structs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A Kind is the sort of value that a field holds.
type Kind int

// The kinds.
const (
	Unreadable Kind = iota
	Int
	Uint
	Float
	Bool
	String
	Time
)

// A Field is a column of a struct type.
type Field struct {
	Name   string // from its tag, or else GoName
	GoName string
	Type   reflect.Type
	Kind   Kind

	depth int // of embedding
	path  path
	size  uintptr // of a number
}

// Fields lists the exported fields of T, which is a struct or a pointer to one, in order. The
// fields of an embedded struct stand in its place, unless an outer field has their name.
func Fields[T any]() ([]Field, error) {
	t, start := follow(reflect.TypeFor[T](), path{})
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("the type %v is not a struct", reflect.TypeFor[T]())
	}
	all := appendFields(nil, []reflect.Type{t}, start)
	outermost := map[string]int{}
	for _, f := range all {
		if depth, ok := outermost[f.Name]; !ok || f.depth < depth {
			outermost[f.Name] = f.depth
		}
	}
	all = slices.DeleteFunc(all, func(f Field) bool { return f.depth > outermost[f.Name] })
	taken := map[string]string{}
	for _, f := range all {
		if other, ok := taken[f.Name]; ok {
			return nil, fmt.Errorf("the fields %s and %s of %v are both the column %q; tag one with another name", other, f.GoName, t, f.Name)
		}
		taken[f.Name] = f.GoName
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("the type %v has no exported fields", t)
	}
	return all, nil
}

// appendFields adds the fields of the last of some structs, each of which embeds the next.
func appendFields(fields []Field, embedding []reflect.Type, to path) []Field {
	for declared := range embedding[len(embedding)-1].Fields() {
		tag := strings.TrimSpace(declared.Tag.Get("elm"))
		t, path := unwrap(declared.Type, to.plus(declared.Offset))
		kind := kindOf(t)
		switch {
		case tag == "-":
		case declared.Anonymous && kind == Unreadable && t.Kind() == reflect.Struct:
			if !slices.Contains(embedding, t) {
				fields = appendFields(fields, append(slices.Clip(embedding), t), path)
			}
		case declared.IsExported():
			fields = append(fields, Field{cmp.Or(tag, declared.Name), declared.Name, declared.Type, kind, len(embedding), path, t.Size()})
		}
	}
	return fields
}

// maxWrappers ends the search through a type that points to itself.
const maxWrappers = 8

// follow extends a path through pointers.
func follow(t reflect.Type, to path) (reflect.Type, path) {
	for t.Kind() == reflect.Pointer && len(to.steps) < maxWrappers {
		t, to = t.Elem(), to.through(step{offset: to.offset, isPointer: true}, 0)
	}
	return t, to
}

// unwrap extends a path through pointers and nullable types.
func unwrap(t reflect.Type, to path) (reflect.Type, path) {
	for {
		t, to = follow(t, to)
		switch {
		case len(to.steps) >= maxWrappers:
			return t, to
		case isNullable(t):
			t, to = t.Field(0).Type, to.through(step{offset: to.offset + t.Field(1).Offset}, to.offset)
		case t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Anonymous && isValue(t.Field(0).Type):
			t = t.Field(0).Type
		default:
			return t, to
		}
	}
}

// isNullable recognises sql.NullString, sql.Null and the drivers' types like them: a value and a
// flag called Valid, with a method for a database to fill them.
func isNullable(t reflect.Type) bool {
	type scanner interface{ Scan(any) error }
	return t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool &&
		reflect.PointerTo(t).Implements(reflect.TypeFor[scanner]())
}

// isValue reports whether a struct that embeds nothing but t is just another name for it.
func isValue(t reflect.Type) bool { return isNullable(t) || kindOf(t) == Time }

func kindOf(t reflect.Type) Kind {
	switch v := reflect.Zero(t); {
	case v.CanInt():
		return Int
	case v.CanUint():
		return Uint
	case v.CanFloat():
		return Float
	case t.Kind() == reflect.Bool:
		return Bool
	case t.Kind() == reflect.String:
		return String
	case t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[time.Time]()):
		return Time
	}
	return Unreadable
}
