package dataset

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"
)

// A table is all that is known about a file. The steps of analyse fill it in,
// and that of an open File does not change afterwards.
type table struct {
	source   *source
	settings *settings

	// From the head of the file.
	format    string
	columns   []*column
	weights   *column // added last for the weights of ARFF rows, or nil
	named     bool    // the file names its columns
	separator byte    // of a CSV file
	decimal   byte    // 0 if the cells must tell
	spare     int     // blank cells after the last column of a CSV file
	dataAfter int     // the line after which the rows start
	newParser func(*lineReader) parser

	// From its rows.
	rows, unlabelled int
	totalsLine       int    // of a row of totals, or 0
	draft            *draft // nil if there is none
	classes          []Class

	notices []string
}

// A parser reads the rows of one format.
type parser interface {
	// next reads a row into r, or returns io.EOF. The cells are valid until the
	// next call.
	next(r *record) error
}

// A record is one row as text. Columns for which it has no cell hold their
// omitted value.
type record struct {
	line    int
	cells   [][]byte
	sparse  bool
	columns []int // in a sparse row, the column of each cell
}

func (r *record) reset(line int, sparse bool) {
	*r = record{line: line, cells: r.cells[:0], sparse: sparse, columns: r.columns[:0]}
}

func (r *record) add(column int, cell []byte) {
	r.columns, r.cells = append(r.columns, column), append(r.cells, cell)
}

// columnOf returns the column of the i'th cell.
func (r *record) columnOf(i int) int {
	if r.sparse {
		return r.columns[i]
	}
	return i
}

func (r *record) cellOf(c *column) []byte {
	i := c.index
	if r.sparse {
		i = slices.Index(r.columns, c.index)
	}
	if i < 0 || i >= len(r.cells) {
		return c.omitted
	}
	return r.cells[i]
}

// repeatedColumn finds a column that has two cells in a sparse row.
func (r *record) repeatedColumn() (int, bool) {
	columns := r.columns
	if !slices.IsSorted(columns) {
		columns = slices.Sorted(slices.Values(columns))
	}
	for i := 1; i < len(columns); i++ {
		if columns[i] == columns[i-1] {
			return columns[i], true
		}
	}
	return 0, false
}

var errEmpty = errors.New("the file is empty")

func (t *table) analyse(ctx context.Context) error {
	if err := t.readHead(ctx); err != nil {
		return err
	}
	if err := t.assignRoles(); err != nil {
		return err
	}
	if err := t.inferTypes(ctx); err != nil {
		return err
	}
	return t.settleTargets()
}

// readHead finds the format and the columns.
func (t *table) readHead(ctx context.Context) error {
	lines, err := t.openLines(ctx, t.settings.skip, nil)
	if err != nil {
		return err
	}
	if t.format, err = detectFormat(lines, t.settings); err != nil {
		return err
	}
	if t.format == formatLIBSVM {
		return t.readLIBSVMHead(ctx)
	}
	if lines, err = t.openLines(ctx, t.settings.skip, nil); err != nil {
		return err
	}
	if t.format == formatARFF {
		return t.readARFFHead(lines)
	}
	return t.readCSVHead(ctx, lines)
}

// detectFormat judges by the first lines that are not comments.
func detectFormat(lines *lineReader, s *settings) (string, error) {
	const enough = 20
	format, seen := formatCSV, 0
	for seen < enough {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		line = trim(line)
		switch {
		case len(line) == 0:
		case s.format != "":
			return s.format, nil
		case isARFFDeclaration(line):
			return formatARFF, nil
		case s.separator != 0:
			return formatCSV, nil
		case line[0] == '%' || line[0] == '#' || isFence(line):
			seen = max(seen, 1)
		case seen <= 1 && isMarkup(line):
			return "", fmt.Errorf("line %d: %s looks like HTML, XML or JSON, where CSV, ARFF or LIBSVM is needed; if it is one of these, set the format option", lines.number, quote(line))
		case hasLIBSVMPair(line):
			return formatLIBSVM, nil
		case isNumber(line): // It may be a LIBSVM row of zeros.
			seen++
		default:
			return format, nil
		}
	}
	if seen == 0 && s.skip > 0 && lines.number > 0 {
		return "", fmt.Errorf("the skip option leaves nothing of the file's %s", count(lines.number, "line"))
	} else if seen == 0 {
		return "", errEmpty
	}
	return format, nil
}

func isMarkup(line []byte) bool {
	start := bytes.ToLower(line[:min(len(line), 16)])
	return string(line) == "[" || string(line) == "{" ||
		slices.ContainsFunc([]string{"<!doctype", "<html", "<?xml", `{"`, "[{", "[["}, func(prefix string) bool {
			return bytes.HasPrefix(start, []byte(prefix))
		})
}

// isFence recognises the lines around a code block in Markdown.
func isFence(line []byte) bool { return bytes.HasPrefix(line, []byte("```")) }

// openLines starts a pass over the file, after the given line.
func (t *table) openLines(ctx context.Context, after int, progress func(done, total int64)) (*lineReader, error) {
	text, err := decode(t.source.reader(progress), t.settings.encoding)
	if err != nil {
		return nil, err
	}
	lines := newLineReader(ctx, text)
	return lines, lines.skipTo(after)
}

// eachRow calls visit for every row until it fails, and returns the reader
// that it used.
func (t *table) eachRow(ctx context.Context, visit func(*record) error) (*lineReader, error) {
	lines, err := t.openLines(ctx, t.dataAfter, t.settings.progress)
	if err != nil {
		return nil, err
	}
	rows := t.newParser(lines)
	var r record
	for {
		if err := rows.next(&r); err != nil {
			return lines, ignoreEOF(err)
		}
		if r.line == t.totalsLine {
			continue
		}
		if err := visit(&r); err != nil {
			return lines, err
		}
	}
}

func (t *table) notice(sentence string) { t.notices = append(t.notices, sentence) }

// addColumn appends a feature. Without a name, it is called by its position.
func (t *table) addColumn(name string) *column {
	c := &column{index: len(t.columns), name: norm.NFC.String(name), role: RoleFeature}
	if name == "" {
		c.name = positionName(c.index)
	}
	t.columns = append(t.columns, c)
	return c
}

func positionName(index int) string { return "#" + strconv.Itoa(index+1) }

// makeNamesUnique numbers the second and later columns of one name.
func (t *table) makeNamesUnique() {
	taken := make(map[string]bool, len(t.columns))
	for _, c := range t.columns {
		taken[c.name] = true
	}
	var renamed []*column
	uses := make(map[string]int, len(t.columns))
	for _, c := range t.columns {
		name := c.name
		if uses[name]++; uses[name] == 1 {
			continue
		}
		for c.name = numbered(name, uses[name]); taken[c.name]; c.name = numbered(name, uses[name]) {
			uses[name]++
		}
		taken[c.name] = true
		renamed = append(renamed, c)
	}
	if len(renamed) > 0 {
		t.notice(fmt.Sprintf("renamed %s whose name was taken, first %v", count(len(renamed), "column"), renamed[0]))
	}
}

func numbered(name string, n int) string { return fmt.Sprintf("%s (%d)", name, n) }

func (t *table) withRole(roles ...Role) []*column {
	var columns []*column
	for _, c := range t.columns {
		if slices.Contains(roles, c.role) {
			columns = append(columns, c)
		}
	}
	return columns
}

// keptColumns returns the columns that the grids have.
func (t *table) keptColumns() []*column { return t.withRole(RoleFeature, RoleTarget, RoleWeight) }

// keptRows returns the number of rows that the grids have.
func (t *table) keptRows() int {
	if t.settings.schema != nil {
		return t.rows
	}
	return t.rows - t.unlabelled
}

// isUnlabelled reports whether the row lacks one of the targets, or there are none.
func (t *table) isUnlabelled(r *record, targets []*column) bool {
	for _, c := range targets {
		if c.isMissing(r.cellOf(c), t.settings) {
			return true
		}
	}
	return len(targets) == 0
}
