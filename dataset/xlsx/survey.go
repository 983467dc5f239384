package xlsx

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/cell"
)

// A sheet has the kind of each cell. The library's rows give only the values, and end without
// an error where the XML is broken, so a pass of our own comes first.
type sheet struct {
	name  string
	rows  [][]filled // up to the last that has a value
	width int

	unsaved      int // formulas without a value
	firstUnsaved string
}

// A filled is a cell with a value.
type filled struct {
	column uint16 // from 0
	kind   kind
}

type xmlRow struct {
	Number int `xml:"r,attr"`
	Cells  []struct {
		Name    string    `xml:"r,attr"`
		Type    string    `xml:"t,attr"`
		Style   int       `xml:"s,attr"`
		Value   string    `xml:"v"`
		Formula *struct{} `xml:"f"`
		Inline  *struct{} `xml:"is"`
	} `xml:"c"`
}

// survey goes through the i'th sheet.
func (w *workbook) survey(ctx context.Context, i int) (*sheet, error) {
	s := &sheet{name: w.GetSheetList()[i]}
	err := guard(ctx, func() error {
		part, err := w.openSheet(i)
		if err != nil {
			return err
		}
		defer part.Close()
		if err := s.readRows(ctx, part, w.kindsOfStyles()); err != nil {
			return fmt.Errorf("sheet %q: %w", s.name, err)
		}
		return nil
	})
	if s.unsaved > 0 {
		w.notes.Add("the sheet %s has %s without a saved value, first in %s; such a cell is missing until a spreadsheet program saves the file",
			cell.Quote(s.name), layout.Count(s.unsaved, "formula"), s.firstUnsaved)
	}
	return s, err
}

// openSheet finds the part of the i'th sheet by the workbook's relationships.
func (w *workbook) openSheet(i int) (fs.File, error) {
	const folder = "xl"
	content, err := fs.ReadFile(w.archive, folder+"/_rels/workbook.xml.rels")
	if err != nil {
		return nil, err
	}
	var listed struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	if err := xml.Unmarshal(content, &listed); err != nil {
		return nil, err
	}
	for _, r := range listed.Relationship {
		if r.ID == w.WorkBook.Sheets.Sheet[i].ID {
			name, absolute := strings.CutPrefix(r.Target, "/")
			if !absolute {
				name = path.Join(folder, name)
			}
			return w.archive.Open(name)
		}
	}
	return nil, errors.New("a sheet has no part")
}

func (s *sheet) readRows(ctx context.Context, part io.Reader, styles []kind) error {
	decoder, number := xml.NewDecoder(part), 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		start, ok := token.(xml.StartElement)
		if !ok || start.Name.Local != "row" || !strings.Contains(start.Name.Space, "spreadsheetml") {
			continue
		}
		row := xmlRow{Number: number + 1}
		if err := decoder.DecodeElement(&row, &start); err != nil {
			return err
		}
		if row.Number <= number || row.Number > excelize.TotalRows {
			return fmt.Errorf("row %d follows row %d", row.Number, number)
		}
		number = row.Number
		if err := s.addRow(row, styles); err != nil {
			return err
		}
	}
}

func (s *sheet) addRow(row xmlRow, styles []kind) error {
	var cells []filled
	previous := 0
	for _, c := range row.Cells {
		column := previous + 1
		if c.Name != "" {
			column, _, _ = excelize.CellNameToCoordinates(c.Name)
		}
		if column <= previous || column > excelize.MaxColumns {
			return fmt.Errorf("the cell %q is out of place in row %d", c.Name, row.Number)
		}
		previous = column
		switch {
		case c.Value != "" || c.Inline != nil:
			cells = append(cells, filled{uint16(column - 1), kindOfCell(c.Type, c.Style, styles)})
			s.width = max(s.width, column)
		case c.Formula != nil && c.Type != "str":
			name, _ := excelize.CoordinatesToCellName(column, row.Number)
			s.unsaved, s.firstUnsaved = s.unsaved+1, cmp.Or(s.firstUnsaved, name)
		}
	}
	if cells != nil {
		s.rows = append(append(s.rows, make([][]filled, row.Number-1-len(s.rows))...), cells)
	}
	return nil
}
