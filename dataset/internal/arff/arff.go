// Package arff reads Weka's ARFF format, and KEEL's dialect of it.
package arff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/cell"
)

// IsDeclaration reports whether a line starts the head of an ARFF file.
func IsDeclaration(line []byte) bool {
	word, _ := source.CutWord(line)
	return bytes.EqualFold(word, []byte("@relation")) || bytes.EqualFold(word, []byte("@attribute"))
}

// ReadHead reads the declarations that come after the skipped lines.
func ReadHead(ctx context.Context, file *source.File, hints layout.Hints) (*layout.Layout, error) {
	lines, err := file.Head(ctx, hints.Skip)
	if err != nil {
		return nil, err
	}
	head := &layout.Layout{Named: true, Decimal: '.'}
	relation, err := readDeclarations(head, lines)
	if err != nil {
		return nil, err
	}
	if hints.MultiLabel {
		applyMEKARoles(head.Columns, relation)
	}
	width := len(head.Columns)
	head.Weighted = !slices.ContainsFunc(head.Columns, func(c *layout.Column) bool { return c.Name == layout.WeightColumn })
	if head.Weighted {
		head.Add(layout.WeightColumn).Omitted = []byte("1")
	}
	head.MakeNamesUnique()
	head.NewParser = func(lines *source.Lines, _ *layout.Notes) layout.Parser {
		return &parser{lines: lines, width: width, weights: head.Weighted}
	}
	return head, nil
}

// readDeclarations reads up to @data, and returns the line that names the relation.
func readDeclarations(head *layout.Layout, lines *source.Lines) (relation string, err error) {
	var l lexer
	var inputs, outputs []string
	for head.DataAfter == 0 {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return "", errors.New("there is no @data line; the file may be truncated")
		} else if err != nil {
			return "", err
		}
		l.reset(line)
		if l.atEnd() || l.rest[0] == '#' || source.IsFence(line) {
			continue
		}
		switch strings.ToLower(string(l.token())) {
		case "@relation":
			relation = string(line)
		case "@attribute":
			l.readAttribute(head.Add(string(l.token())))
		case "@inputs", "@input":
			inputs = l.list()
		case "@outputs", "@output":
			outputs = l.list()
		case "@data":
			head.DataAfter = lines.Number
			l.expect(l.atEnd(), "the end of the @data line")
		default:
			l.fail("found %s where @attribute or @data should be", cell.Quote(line))
		}
		if l.err != nil {
			return "", fmt.Errorf("line %d: %w", lines.Number, l.err)
		}
	}
	if len(head.Columns) == 0 {
		return "", fmt.Errorf("line %d: there is no @attribute before @data", lines.Number)
	}
	return relation, applyKEELRoles(head.Columns, inputs, outputs)
}

// readAttribute reads the type of a column.
func (l *lexer) readAttribute(c *layout.Column) {
	switch {
	case c.Index == layout.MaxColumns:
		l.fail("there are more than the limit of %d columns", layout.MaxColumns)
	case l.accept('{'):
		c.Type, c.Declared = layout.Categories, append([]string{}, l.list()...)
		l.expect(l.accept('}'), `"}"`)
		if len(c.Declared) > 0 {
			c.Omitted = []byte(c.Declared[0])
		}
	default:
		l.readType(c)
	}
	if l.err != nil {
		l.err = fmt.Errorf("%v: %w", c, l.err)
	}
}

func (l *lexer) readType(c *layout.Column) {
	word := l.token()
	// KEEL puts a range after a numeric type, with or without a space.
	switch kind, _, _ := strings.Cut(strings.ToLower(string(word)), "["); kind {
	case "numeric", "real", "integer":
		c.Type, c.Omitted = layout.Numbers, []byte("0")
	case "string":
		c.Type = layout.Text
	case "date":
		pattern, err := cell.NewPattern(cmp.Or(string(l.datePattern()), "yyyy-MM-dd"))
		c.Type, c.Dates, c.Omitted, l.err = layout.Numbers, pattern, []byte(pattern.Epoch()), cmp.Or(l.err, err)
	case "relational":
		l.fail("relational attributes are not supported; flatten the file first")
	default:
		l.fail("the type %s is not numeric, real, integer, string, date or a list in braces; a name with spaces needs quotes", cell.Quote(word))
	}
}

// datePattern reads the rest of a date's declaration, which some files do not quote.
func (l *lexer) datePattern() []byte {
	if l.atEnd() || l.rest[0] == '"' || l.rest[0] == '\'' {
		return l.token()
	}
	pattern, _, _ := bytes.Cut(l.rest, []byte("%"))
	return cell.Trim(pattern)
}

// list reads words separated by commas or blanks, up to a brace.
func (l *lexer) list() (words []string) {
	for !l.atBrace() {
		if !l.accept(',') {
			words = append(words, string(l.token()))
		}
		if len(words) > layout.MaxColumns {
			l.fail("the list has more than the limit of %d values", layout.MaxColumns)
		}
	}
	return words
}

// applyKEELRoles follows @inputs and @outputs, either of which may be absent.
func applyKEELRoles(columns []*layout.Column, inputs, outputs []string) error {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
		if len(inputs) > 0 && len(outputs) > 0 {
			c.Use = layout.Unused
		}
	}
	index := cell.NewNames(names)
	for i, name := range append(inputs, outputs...) {
		j := index.Find(name)
		switch {
		case j < 0:
			return fmt.Errorf("@inputs or @outputs names %s, which is not an attribute", cell.Quote(name))
		case i < len(inputs):
			columns[j].Use = layout.Input
		default:
			columns[j].Use = layout.Output
		}
	}
	return nil
}
