package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/internal/data/table"
)

func (a *app) describeCommand() *cobra.Command {
	var data dataFlags
	cmd := newCommand("describe DATA...", "Show a data file's rows, columns, types, missing cells and classes", func(ctx context.Context, args []string) error {
		f, err := a.open(ctx, args, &data)
		if err != nil {
			return err
		}
		defer f.Close()
		return a.print(newDescription(f.Summary(), a.notes))
	})
	a.addJSONFlag(cmd)
	data.addTraining(cmd.Flags())
	return cmd
}

type description struct {
	Format     string       `json:"format"`
	Rows       int          `json:"rows"`
	Unlabelled int          `json:"unlabelled_rows"`
	Features   int          `json:"features"`
	Missing    int          `json:"missing"`
	Task       table.Task   `json:"task"`
	Targets    []string     `json:"targets"`
	Classes    int          `json:"classes"`
	PerClass   []classCount `json:"per_class,omitempty"`
	Columns    []column     `json:"columns"`
	Notes      []string     `json:"notes"`
}

type classCount struct {
	Label string `json:"label"`
	Rows  int    `json:"rows"`
}

type column struct {
	Name       string       `json:"name"`
	Type       dataset.Kind `json:"type"`
	Role       dataset.Role `json:"role"`
	Missing    int          `json:"missing"`
	Categories int          `json:"categories,omitempty"`
	Reason     string       `json:"reason,omitempty"`
}

func newDescription(s dataset.Summary, notes []string) *description {
	d := &description{
		Format: s.Format, Rows: s.Rows, Unlabelled: s.Unlabelled, Features: s.Features, Missing: s.Missing,
		Task: taskOf(s), Targets: namesOf(targetsOf(s)), Classes: classesIn(s), Notes: notes,
	}
	for _, c := range s.Classes {
		d.PerClass = append(d.PerClass, classCount(c))
	}
	for _, c := range s.Columns {
		d.Columns = append(d.Columns, column{c.Name, c.Kind, c.Role, c.Missing, c.Categories, c.Reason})
	}
	return d
}

// classesIn counts the classes that have rows. An ARFF file may declare more.
func classesIn(s dataset.Summary) (n int) {
	for _, c := range s.Classes {
		n += min(c.Rows, 1)
	}
	return n
}

func (d *description) write(p *page) {
	p.row("format", d.Format)
	p.row("rows", d.Rows)
	p.row("features", d.Features)
	p.row("missing cells", d.Missing)
	p.row("target", strings.Join(d.Targets, ", "))
	p.row("task", d.Task)
	if d.Task == table.Classification {
		p.row("classes", d.Classes)
	}
	p.row()
	p.row("#", "column", "type", "missing", "role")
	for i, c := range d.Columns {
		role := string(c.Role)
		if c.Role == dataset.RoleLeftOut {
			role += ": " + c.Reason
		}
		p.row(i+1, c.Name, typeText(c.Type, c.Categories), c.Missing, role)
	}
	if d.Task == table.Classification {
		p.row()
		p.row("class", "rows", "share")
		for _, c := range d.PerClass {
			p.row(c.Label, c.Rows, (number(c.Rows) / number(d.Rows-d.Unlabelled)).percent())
		}
	}
}

func typeText(kind dataset.Kind, categories int) string {
	if kind == dataset.Text { // whose categories are only its commonest values
		return string(kind)
	}
	if categories == 0 {
		return string(kind)
	}
	return string(kind) + ", " + count(categories, "value")
}
