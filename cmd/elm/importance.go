package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/golearnelm/elm/cmd/elm/internal/chart"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/table"
)

// A shuffling is a run of elm importance.
type shuffling struct {
	*app
	data testFlags
	plot plotFlag
	seed int64
}

func (a *app) importanceCommand() *cobra.Command {
	s := &shuffling{app: a}
	cmd := newCommand("importance MODEL DATA", "Show how much a model's error grows when each column is shuffled", s.run)
	a.addJSONFlag(cmd)
	s.plot.add(cmd.Flags(), "plot", "a bar for each column")
	cmd.Flags().Int64Var(&s.seed, "seed", 1, "the seed `N` of the shuffles")
	s.data.add(cmd.Flags())
	return cmd
}

func (s *shuffling) run(ctx context.Context, args []string) error {
	if err := s.plot.check(args...); err != nil {
		return err
	}
	m, f, err := s.openTest(ctx, args[0], args[1], &s.data)
	if err != nil {
		return err
	}
	defer f.Close()
	found, err := golearnelm.ImportanceOn(ctx, m, golearnelm.FromStream(f.CompactBatches(ctx)), s.seed, golearnelm.WithProgress(s.progress.fit))
	if err != nil {
		return err
	}
	r := &importances{Rows: found.Rows, Measure: "rmse", name: "RMSE", Error: number(found.Error)}
	if table.TaskOf(m) != table.Regression {
		r.Measure, r.name = "brier", "Brier score"
	}
	if loss := goalOf(m).Loss; !loss.IsZero() {
		r.Measure, r.name = "loss", loss.Name
	}
	var names []string
	for _, c := range found.Columns {
		names = append(names, c.Name)
		r.Columns = append(r.Columns, importance{c.Name, number(c.Growth), number(c.Deviation)})
	}
	if err := s.savePlot(ctx, s.plot, r.figure, names...); err != nil {
		return err
	}
	r.Notes = s.notes
	return s.print(r)
}

type importances struct {
	Rows    int          `json:"rows"`
	Measure string       `json:"measure"`
	Error   number       `json:"error"`
	Columns []importance `json:"columns"`
	Notes   []string     `json:"notes"`

	name string // of the measure, for people
}

type importance struct {
	Name       string `json:"name"`
	Importance number `json:"importance"`
	Deviation  number `json:"deviation"`
}

func (r *importances) write(p *page) {
	p.row("rows", r.Rows)
	p.row(r.name, r.Error)
	p.row()
	p.row("column", "growth when shuffled", "deviation")
	for _, c := range r.Columns {
		p.row(c.Name, c.Importance, c.Deviation)
	}
}

func (r *importances) figure() (*chart.Figure, error) {
	var names []string
	var growths []float64
	for _, c := range r.Columns {
		names, growths = append(names, printable(c.Name)), append(growths, float64(c.Importance))
	}
	return chart.Bars("Importance of the columns", fmt.Sprintf("growth of the %s from %v when the column is shuffled", r.name, r.Error), names, growths)
}
