// Package xlsx lets package dataset read Excel workbooks:
//
//	grid, err := dataset.Load("loans.xlsx", dataset.Using(xlsx.Reader()), dataset.Sheet("2024"))
//
// A sheet is read as a CSV file is, with its titles, units and totals. A cell gives its stored
// value, with all its digits, and a formula the value that was saved with it. The workbook is
// unpacked in memory.
package xlsx

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/dataset/internal/csv"
	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// Reader returns the reader of workbooks, for [dataset.Using].
func Reader() dataset.Reader {
	return dataset.Reader{Name: "xlsx", Magic: source.ZipMagic, Read: readHead}
}

// A workbook is an open file.
type workbook struct {
	*excelize.File
	archive *zip.Reader
	hints   layout.Hints
	notes   layout.Notes
}

func damaged(cause error) error { return layout.Damaged("the workbook", cause) }

// guard is [layout.Guard] for a step that may also be cancelled.
func guard(ctx context.Context, step func() error) error {
	if err := layout.Guard(step); err != nil {
		return cmp.Or(ctx.Err(), damaged(err))
	}
	return nil
}

func readHead(ctx context.Context, file *source.File, hints layout.Hints) (*layout.Layout, error) {
	w, err := open(ctx, file.Bytes(), hints)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	s, err := w.chooseSheet(ctx)
	if err != nil {
		return nil, err
	}
	if err := hints.CheckUnpacked(fmt.Sprintf("a sheet of %d rows and %d columns", len(s.rows), s.width), float64(len(s.rows))*float64(s.width)); err != nil {
		return nil, err
	}
	var text []byte
	err = guard(ctx, func() (err error) {
		text, err = w.asCSV(ctx, s)
		return err
	})
	if err != nil {
		return nil, err
	}
	lines := source.InMemory(text, nil)
	lines.Progress, hints.Separator = file.Progress, ','
	asCSV, err := csv.ReadHead(ctx, lines, hints)
	if err != nil {
		return nil, fmt.Errorf("sheet %s: %w", cell.Quote(s.name), err)
	}
	l := *asCSV
	l.Notes, l.Spare = append(w.notes, l.Notes...), 0
	l.Pass = func(ctx context.Context, visit func(*layout.Row) error) (layout.Ending, error) {
		return asCSV.EachRow(ctx, lines, visit)
	}
	return &l, nil
}

func open(ctx context.Context, content *io.SectionReader, hints layout.Hints) (*workbook, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, damaged(err)
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.HasSuffix(strings.ToLower(f.Name), "workbook.xml") }) {
		return nil, errors.New("it is a zip archive, but no .xlsx workbook; unpack it, or save it as .xlsx or CSV")
	}
	// The parts are held as they are, and again as strings and as CSV. Package zip gives no
	// more of one than its stated size.
	const copies = 2
	var unpacked float64
	for _, f := range archive.File {
		unpacked += float64(f.UncompressedSize64)
	}
	if err := hints.CheckUnpacked("the workbook", copies*unpacked); err != nil {
		return nil, err
	}
	w := &workbook{archive: archive, hints: hints}
	return w, guard(ctx, func() (err error) {
		for _, f := range archive.File {
			if err := cmp.Or(ctx.Err(), verify(f)); err != nil {
				return fmt.Errorf("%s: %w", f.Name, err)
			}
		}
		// With these limits, no part is copied to a temporary file.
		w.File, err = excelize.OpenReader(content, excelize.Options{RawCellValue: true, UnzipSizeLimit: hints.MaxMemory, UnzipXMLSizeLimit: hints.MaxMemory})
		return err
	})
}

// verify compares a part with its checksum, which the library does not.
func verify(f *zip.File) error {
	part, err := f.Open()
	if err != nil {
		return err
	}
	defer part.Close()
	_, err = io.Copy(io.Discard, part)
	return err
}

// chooseSheet surveys the sheet that is asked for, or else the first visible one with any cells.
func (w *workbook) chooseSheet(ctx context.Context) (*sheet, error) {
	names := w.GetSheetList()
	if wanted := w.hints.Sheet; wanted != "" {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(wanted)) })
		if number, err := strconv.Atoi(wanted); i < 0 && err == nil {
			i = number - 1
		}
		if i < 0 || i >= len(names) {
			return nil, advice.Errorf("%v names %s, but the sheets are %s", advice.Option("sheet"), cell.Quote(wanted), cell.QuoteList(names))
		}
		s, err := w.survey(ctx, i)
		if err == nil && s.width == 0 {
			err = fmt.Errorf("the sheet %s is empty", cell.Quote(s.name))
		}
		return s, err
	}
	for i, name := range names {
		if visible, _ := w.GetSheetVisible(name); !visible {
			continue
		}
		s, err := w.survey(ctx, i)
		if err != nil {
			return nil, err
		}
		if s.width > 0 {
			if len(names) > 1 {
				w.notes.Add("read the sheet %s of %s; %v names another", cell.Quote(name), cell.QuoteList(names), advice.Option("sheet"))
			}
			return s, nil
		}
	}
	return nil, errors.New("no visible sheet of the workbook has any cells")
}
