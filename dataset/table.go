package dataset

import (
	"context"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
)

// A table is all that is known about a file. That of an open File does not change.
type table struct {
	file     *source.File // nil if there are parts, or the rows are in memory
	parts    *parts
	settings *settings
	format   string
	head     *layout.Layout
	columns  columns
	notes    layout.Notes

	rows, unlabelled int
	unreadable       int    // rows with a fault
	cells            int    // that the rows give
	totalsLine       int    // of a row of totals, or 0
	draft            *draft // nil if there is none
	classes          []Class
	guessedTarget    *column // taken for the model's target by its position alone
}

// analyse reads the head of a file, and then its rows.
func analyse(ctx context.Context, file *source.File, s *settings) (*table, error) {
	format, head, err := readHead(ctx, file, s)
	if err != nil {
		return nil, err
	}
	t := &table{file: file, settings: s, format: format, head: head, notes: head.Notes}
	return t, t.analyse(ctx)
}

func (t *table) addColumns() error {
	if err := t.checkColumns(); err != nil {
		return err
	}
	for _, declared := range t.head.Columns {
		c := newColumn(declared, t.settings)
		c.line = t.line
		t.columns = append(t.columns, c)
	}
	return nil
}

// analyse gives each column its role, and then judges its type from all the rows.
func (t *table) analyse(ctx context.Context) error {
	if err := t.addColumns(); err != nil {
		return err
	}
	if err := t.findLabels(ctx); err != nil {
		return err
	}
	if err := t.assignRoles(); err != nil {
		return err
	}
	if err := t.checkOpaque(); err != nil {
		return err
	}
	if err := t.checkStatedRows(); err != nil {
		return err
	}
	cut, err := t.scanAll(ctx)
	if err == nil && t.screenColumns() {
		_, err = t.scan(ctx)
	}
	if err != nil {
		return err
	}
	if err := t.checkGuessedTarget(); err != nil {
		return err
	}
	if err := (inference{t.settings, t.head, &t.notes, t.isSparse()}).inferTypes(t.columns); err != nil {
		return err
	}
	if err := t.columns[len(t.columns)-1].checkEnding(cut); err != nil {
		return err
	}
	if err := t.settleTargets(); err != nil {
		return err
	}
	t.recordReadings()
	t.reportNotices()
	return nil
}

// eachRow calls visit for every row until it fails. A row with a fault has no cells.
func (t *table) eachRow(ctx context.Context, visit func(*layout.Row) error) (layout.Ending, error) {
	if !t.settings.KeepGoing {
		return t.eachRowAsWritten(ctx, visit)
	}
	return t.eachRowAsWritten(ctx, func(r *layout.Row) error {
		t.screenRow(r)
		return visit(r)
	})
}

func (t *table) eachRowAsWritten(ctx context.Context, visit func(*layout.Row) error) (layout.Ending, error) {
	if t.parts != nil {
		return layout.Ending{}, t.parts.eachRow(ctx, t.head, visit)
	}
	return t.head.EachRow(ctx, t.file, func(r *layout.Row) error {
		if r.Line == t.totalsLine {
			return nil
		}
		return visit(r)
	})
}

// isSeparated reports whether the rows are laid out as people do it, in CSV or in a workbook.
func (t *table) isSeparated() bool { return t.head.Separator != 0 }

// declaresTypes reports whether the format has a syntax of its own for numbers and dates.
func (t *table) declaresTypes() bool { return t.format == formatARFF || t.format == formatLIBSVM }

// ownColumns returns the columns without the one that is added for ARFF's weights.
func (t *table) ownColumns() columns {
	if t.head.Weighted {
		return t.columns[:len(t.columns)-1]
	}
	return t.columns
}

// keptRows returns the number of rows that the grids have.
func (t *table) keptRows() int {
	if !t.settings.schema.forTraining() {
		return t.rows
	}
	return t.rows - t.unlabelled
}
