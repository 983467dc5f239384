package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

func isARFFDeclaration(line []byte) bool {
	word, _ := cutWord(line)
	return bytes.EqualFold(word, []byte("@relation")) || bytes.EqualFold(word, []byte("@attribute"))
}

// readARFFHead reads the declarations, up to @data.
func (t *table) readARFFHead(lines *lineReader) error {
	var l arffLexer
	var inputs, outputs []string
	for t.dataAfter == 0 {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			return errors.New("there is no @data line; the file may be truncated")
		} else if err != nil {
			return err
		}
		if l.reset(line); l.atEnd() || l.rest[0] == '#' || isFence(line) {
			continue
		}
		keyword, _ := l.token()
		switch strings.ToLower(string(keyword)) {
		case "@relation":
		case "@attribute":
			err = t.readAttribute(&l)
		case "@inputs", "@input":
			inputs, err = l.list()
		case "@outputs", "@output":
			outputs, err = l.list()
		case "@data":
			if t.dataAfter = lines.number; !l.atEnd() {
				err = l.unexpected("the end of the @data line")
			}
		default:
			err = fmt.Errorf("found %s where @attribute or @data should be", quote(line))
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", lines.number, err)
		}
	}
	width := len(t.columns)
	if width == 0 {
		return fmt.Errorf("line %d: there is no @attribute before @data", lines.number)
	}
	if err := t.applyKEELRoles(inputs, outputs); err != nil {
		return err
	}
	if !slices.ContainsFunc(t.columns, func(c *column) bool { return c.name == WeightColumn }) {
		t.weights = t.addColumn(WeightColumn)
		t.weights.omitted = []byte("1")
	}
	t.makeNamesUnique()
	t.named, t.decimal = true, '.'
	t.newParser = func(lines *lineReader) parser {
		return &arffParser{lines: lines, width: width, weights: t.weights != nil}
	}
	return nil
}

func (t *table) readAttribute(l *arffLexer) error {
	if len(t.columns) == maxColumns {
		return fmt.Errorf("there are more than the limit of %d columns", maxColumns)
	}
	name, err := l.token()
	if err != nil {
		return err
	}
	c := t.addColumn(string(name))
	if l.accept('{') {
		err = c.readNominal(l)
	} else {
		err = c.readARFFType(l)
	}
	if err != nil {
		return fmt.Errorf("%v: %w", c, err)
	}
	return nil
}

func (c *column) readNominal(l *arffLexer) error {
	values, err := l.list()
	if err != nil {
		return err
	}
	if !l.accept('}') {
		return l.unexpected(`"}"`)
	}
	c.want, c.declared = wantCategories, append([]string{}, values...)
	c.list(values)
	if len(values) > 0 {
		c.omitted = []byte(values[0])
	}
	return nil
}

func (c *column) readARFFType(l *arffLexer) error {
	word, err := l.token()
	if err != nil {
		return err
	}
	// KEEL puts a range after a numeric type, with or without a space.
	kind, _, _ := strings.Cut(strings.ToLower(string(word)), "[")
	switch kind {
	case "numeric", "real", "integer":
		c.want, c.omitted = wantNumbers, []byte("0")
	case "string":
		c.want = wantText
	case "date":
		pattern, err := l.datePattern()
		if err != nil {
			return err
		}
		if c.dates, err = newDatePattern(cmp.Or(pattern, "yyyy-MM-dd")); err != nil {
			return err
		}
		c.want, c.omitted = wantNumbers, []byte(time.Unix(0, 0).UTC().Format(string(c.dates.layout)))
	case "relational":
		return errors.New("relational attributes are not supported; flatten the file first")
	default:
		return fmt.Errorf("the type %s is not numeric, real, integer, string, date or a list in braces; a name with spaces needs quotes", quote(word))
	}
	return nil
}

// datePattern reads the rest of a date's declaration, which some files do not quote.
func (l *arffLexer) datePattern() (string, error) {
	if l.atEnd() || l.rest[0] == '"' || l.rest[0] == '\'' {
		pattern, err := l.token()
		return string(pattern), err
	}
	pattern, _, _ := bytes.Cut(l.rest, []byte("%"))
	return string(trim(pattern)), nil
}

// list reads words separated by commas or blanks, up to a brace.
func (l *arffLexer) list() ([]string, error) {
	var words []string
	for !l.atEnd() && l.rest[0] != '}' && l.rest[0] != '{' {
		if l.accept(',') {
			continue
		}
		word, err := l.token()
		if err != nil {
			return nil, err
		}
		if words = append(words, string(word)); len(words) > maxColumns {
			return nil, fmt.Errorf("the list has more than the limit of %d values", maxColumns)
		}
	}
	return words, nil
}

// applyKEELRoles follows @inputs and @outputs, either of which may be absent.
func (t *table) applyKEELRoles(inputs, outputs []string) error {
	if len(inputs) > 0 && len(outputs) > 0 {
		for _, c := range t.columns {
			c.leaveOut("not among the @inputs")
		}
	}
	index := newNameIndex(t.columns)
	for i, name := range append(inputs, outputs...) {
		c := index.find(name)
		if c == nil {
			return fmt.Errorf("@inputs or @outputs names %s, which is not an attribute", quote(name))
		}
		if c.role, c.reason = RoleFeature, ""; i >= len(inputs) {
			c.role = RoleTarget
		}
	}
	return nil
}
