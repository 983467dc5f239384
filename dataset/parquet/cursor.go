package parquet

import (
	"github.com/parquet-go/parquet-go"

	"github.com/golearnelm/elm/dataset/internal/layout"
)

// A cursor goes through one column of a row group. It reads a page's own arrays, which is
// several times as fast as the library's rows of boxed values.
type cursor struct {
	column
	pages parquet.Pages // nil if the column is not read

	page       parquet.Page
	row, rows  int      // of the page
	defined    []byte   // for each row, 0 if it is null; empty if none is
	value      int      // the number of the next that is not null
	indexes    []int32  // of the values, if the page uses the dictionary
	appendCell appender // of the dictionary's values, or else of the page's
}

func appendRow(r *layout.Row, cursors []cursor) error {
	for j := range cursors {
		c := &cursors[j]
		for c.pages != nil && c.row == c.rows {
			if err := c.turnPage(); err != nil {
				return err
			}
		}
		switch {
		case c.pages == nil, len(c.defined) > 0 && c.defined[c.row] == 0:
			r.AppendMissing()
		case c.indexes != nil:
			c.appendCell(r, int(c.indexes[c.value]))
			c.value++
		default:
			c.appendCell(r, c.value)
			c.value++
		}
		c.row++
	}
	return nil
}

func (c *cursor) turnPage() error {
	page, err := c.pages.ReadPage()
	if err != nil {
		return err
	}
	parquet.Release(c.page)
	*c = cursor{column: c.column, pages: c.pages, page: page, rows: int(page.NumRows()), defined: page.DefinitionLevels()}
	values := page.Data()
	if dictionary := page.Dictionary(); dictionary != nil {
		c.indexes, values = values.Int32(), dictionary.Page().Data()
	}
	c.appendCell = c.decode(values)
	return nil
}

func (c *cursor) close() {
	parquet.Release(c.page)
	c.pages.Close()
}
