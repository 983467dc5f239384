// Package jsonl reads JSON lines: a row is one object on a line, and a column is a key.
package jsonl

import (
	"bytes"
	"container/list"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/cell"
)

// StartsObject reports whether a line, which has no padding, starts as an object with a key does.
func StartsObject(line []byte) bool {
	rest, ok := bytes.CutPrefix(line, []byte("{"))
	rest = skipSpace(rest)
	return ok && (bytes.HasPrefix(rest, []byte(`"`)) || string(rest) == "}")
}

// ReadHead passes over the file to find its keys. A row need not have them all.
func ReadHead(ctx context.Context, file *source.File, hints layout.Hints) (*layout.Layout, error) {
	lines, err := file.Pass(ctx, hints.Skip)
	if err != nil {
		return nil, err
	}
	keys, err := findKeys(&objects{lines: lines}, hints.KeepGoing)
	if err != nil {
		return nil, err
	}
	names, index, flat := make([]string, len(keys)), make(map[string]int, len(keys)), 0
	for j, k := range keys {
		names[j], index[k.name] = k.name, j
	}
	l := &layout.Layout{DataAfter: hints.Skip}
	if err := l.AddNamed(names); err != nil {
		return nil, err
	}
	needed := make([]bool, len(names))
	for _, j := range cell.Match(hints.Features, names) {
		if j >= 0 {
			needed[j] = true
		}
	}
	for j, k := range keys {
		if k.nested && !needed[j] {
			l.Columns[j].Opaque = layout.Nested
		} else {
			flat++
		}
	}
	if flat == 0 {
		return nil, errors.New("every key holds lists or objects, but each line must be one row; pandas writes that with orient='records', lines=True")
	}
	l.NewParser = func(lines *source.Lines, _ *layout.Notes) layout.Parser {
		return &parser{objects: objects{lines: lines}, names: names, index: index, needed: needed}
	}
	return l, nil
}

type key struct {
	name   string
	nested bool
}

// findKeys lists the keys. A new one goes after the key that precedes it in its line, so that
// the target stays last where the first rows omit their empty fields.
func findKeys(in *objects, keepGoing bool) ([]*key, error) {
	order, known := list.New(), map[string]*list.Element{}
	start := order.PushFront(nil)
	for {
		members, err := in.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil && (!keepGoing || !layout.IsFault(err, in.lines)) {
			return nil, err
		}
		previous := start
		for _, m := range members {
			e := known[string(m.key)]
			if e == nil {
				e = order.InsertAfter(&key{name: string(m.key)}, previous)
				known[string(m.key)] = e
			}
			k := e.Value.(*key)
			k.nested, previous = k.nested || m.isNested(), e
		}
		if len(known) > layout.MaxColumns {
			return nil, fmt.Errorf("by line %d there are more keys than the limit of %d columns", in.lines.Number, layout.MaxColumns)
		}
	}
	var keys []*key
	for e := start.Next(); e != nil; e = e.Next() {
		keys = append(keys, e.Value.(*key))
	}
	return keys, nil
}

// A parser reads rows whose keys are known.
type parser struct {
	objects
	names  []string
	index  map[string]int
	needed []bool // by a model
}

func (p *parser) Next(r *layout.Row) error {
	members, err := p.next()
	if err != nil {
		return err
	}
	r.Reset(p.lines.Number, len(members) != len(p.names))
	for i, m := range members {
		j, known := i, i < len(p.names) && p.names[i] == string(m.key)
		if !known {
			j, known = p.index[string(m.key)]
			r.Sparse = true
		}
		if !known {
			return layout.ErrChanged
		}
		if p.needed[j] && m.isNested() {
			return fmt.Errorf("line %d: the key %s holds a list or an object, where the model needs one cell", r.Line, cell.Quote(m.key))
		}
		r.Columns = append(r.Columns, j)
		switch m.value[0] {
		case 'n', '{', '[':
			r.AppendMissing()
		case '"':
			r.AppendText(unquote(m.value))
		default:
			r.AppendDecimal(m.value)
		}
	}
	if j, repeated := r.RepeatedColumn(); repeated {
		return fmt.Errorf("line %d has the key %s twice", r.Line, cell.Quote(p.names[j]))
	}
	return nil
}
