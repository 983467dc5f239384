package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/sparsemodel"
)

// A driftError ends elm drift --check. It has an exit code of its own.
type driftError struct{ error }

func (a *app) driftCommand() *cobra.Command {
	var data dataFlags
	var check bool
	cmd := newCommand("drift MODEL DATA", "Show how far a file's rows are from those that a model was trained on", func(ctx context.Context, args []string) error {
		m, f, err := a.openFor(ctx, args[0], args[1], &data)
		if err != nil {
			return err
		}
		defer f.Close()
		d, err := golearnelm.Drift(ctx, m, golearnelm.FromStream(f.CompactBatches(ctx)))
		if err != nil {
			return err
		}
		r := &driftResult{d.Rows, d.TrainingRows, d.Drifted, newColumnDrifts(d.Columns), newColumnDrifts(d.Predictions), a.notes}
		if err := a.print(r); err != nil || !check || !d.Drifted {
			return err
		}
		return driftError{fmt.Errorf("drift in %s", r.summary())}
	})
	a.addJSONFlag(cmd)
	cmd.Flags().BoolVar(&check, "check", false, fmt.Sprint("exit with ", exitDrift, " if a column or the predictions have drifted"))
	data.add(cmd.Flags())
	return cmd
}

type driftResult struct {
	Rows         int           `json:"rows"`
	TrainingRows int           `json:"training_rows"`
	Drifted      bool          `json:"drifted"`
	Columns      []columnDrift `json:"columns"`
	Predictions  []columnDrift `json:"predictions"`
	Notes        []string      `json:"notes"`
}

type columnDrift struct {
	Name           string   `json:"name"`
	Drifted        bool     `json:"drifted"`
	Causes         []string `json:"causes,omitempty"`
	Impact         number   `json:"impact"`
	Distance       number   `json:"distance"`
	Blank          number   `json:"blank"`
	TrainingBlank  number   `json:"training_blank"`
	Unseen         number   `json:"unseen"`
	TrainingUnseen number   `json:"training_unseen"`
}

func newColumnDrifts(columns []sparsemodel.ColumnDrift) []columnDrift {
	list := make([]columnDrift, len(columns))
	for i, c := range columns {
		list[i] = columnDrift{
			c.Name, c.Drifted, c.Causes, number(c.Impact), number(c.Distance),
			number(c.Blank), number(c.TrainingBlank), number(c.Unseen), number(c.TrainingUnseen),
		}
	}
	return list
}

// summary names what has drifted, or is empty.
func (r *driftResult) summary() string {
	var names, parts []string
	for _, c := range r.Columns {
		if c.Drifted {
			names = append(names, c.Name)
		}
	}
	if names != nil {
		parts = append(parts, cell.QuoteList(names))
	}
	if slices.ContainsFunc(r.Predictions, func(c columnDrift) bool { return c.Drifted }) {
		parts = append(parts, "the predictions")
	}
	return strings.Join(parts, " and ")
}

func (r *driftResult) write(p *page) {
	p.row("rows", fmt.Sprintf("%d, against %d of training", r.Rows, r.TrainingRows))
	p.row("drift in", cmp.Or(r.summary(), "nothing"))
	p.row()
	p.row("column", "impact", "distance", "blank (training)", "unseen (training)", "drift")
	for _, c := range r.Columns {
		p.row(c.Name, c.Impact.percent(), c.Distance.percent(), shares(c.Blank, c.TrainingBlank), shares(c.Unseen, c.TrainingUnseen), strings.Join(c.Causes, ", "))
	}
	p.row()
	p.row("prediction", "distance", "drift")
	for _, c := range r.Predictions {
		p.row(c.Name, c.Distance.percent(), strings.Join(c.Causes, ", "))
	}
}

func shares(later, trained number) string {
	if later == 0 && trained == 0 {
		return "-"
	}
	return fmt.Sprintf("%s (%s)", later.percent(), trained.percent())
}
