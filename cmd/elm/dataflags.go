package main

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/dataset/parquet"
	"github.com/golearnelm/elm/dataset/xlsx"
	"github.com/golearnelm/elm/internal/data/table"
)

// dataFlags are the flags that tell how to read a data file.
type dataFlags struct {
	ignored []string
	options []dataset.Option
	// taskGiven tells that --task is among the options.
	taskGiven bool
}

// addTraining defines the flags for a file whose columns are not yet known.
func (d *dataFlags) addTraining(flags *pflag.FlagSet) {
	d.add(flags)
	flags.Func("task", "the `TASK`: classify, regress, or multilabel for several yes/no targets (default: judged by the target)", func(text string) error {
		task, err := enum(table.Classification, table.Regression, table.MultiLabel)(text)
		d.taskGiven, d.options = true, append(d.options, dataset.Task(task.String()))
		return err
	})
	reading.add(flags, func(flags *pflag.FlagSet) {
		d.addColumns(flags, "categorical", "read a `COLUMN` as categories; repeatable", dataset.AsCategorical)
		d.addColumns(flags, "text", "learn from the words of a `COLUMN`; repeatable", dataset.AsText)
		d.addColumns(flags, "not-missing", "a `WORD` such as NA that is a category, not a missing cell; repeatable", dataset.NotMissing)
		d.addCount(flags, "indexes", "the highest index `N` of a LIBSVM file", dataset.Indexes)
	})
}

// add defines the flags for any file.
func (d *dataFlags) add(flags *pflag.FlagSet) {
	d.addColumns(flags, "target", "the `COLUMN` to predict, by name or number from 1; repeatable", dataset.Target)
	flags.StringArrayVar(&d.ignored, "ignore", nil, "leave a `COLUMN` out; repeatable")
	reading.add(flags, d.addReading)
}

func (d *dataFlags) addReading(flags *pflag.FlagSet) {
	d.addColumns(flags, "missing", "one more `WORD` for a missing cell; repeatable", dataset.Missing)
	d.addText(flags, "format", "the file's `FORMAT`: csv, arff, libsvm, jsonl, parquet or xlsx", dataset.Format)
	d.addText(flags, "sheet", "the `SHEET` of a workbook, by name or number from 1", dataset.Sheet)
	d.addText(flags, "encoding", "the file's character set, by `NAME`, such as windows-1251", dataset.Encoding)
	d.addMark(flags, "separator", "the `MARK` between cells: a character, tab or space", dataset.Separator)
	d.addMark(flags, "decimal", "the decimal `MARK`: point or comma", dataset.Decimal)
	d.addText(flags, "date-format", "the `PATTERN` of dates, such as dd/MM/yyyy", dataset.DateFormat)
	flags.BoolFunc("header", "the first row has names; --header=false says that it has data", func(text string) error {
		present, err := parseBool(text)
		d.options = append(d.options, dataset.Header(present))
		return err
	})
	d.addCount(flags, "skip", "pass over the first `N` lines", dataset.Skip)
	d.addCount(flags, "first-index", "the index `N`, 0 or 1, of a LIBSVM file's first feature", dataset.FirstIndex)
	d.addColumns(flags, "numeric", "read a `COLUMN` as numbers; repeatable", dataset.AsNumeric)
}

func (d *dataFlags) addText(flags *pflag.FlagSet, name, usage string, option func(string) dataset.Option) {
	flags.Func(name, usage, func(text string) error {
		d.options = append(d.options, option(text))
		return nil
	})
}

func (d *dataFlags) addColumns(flags *pflag.FlagSet, name, usage string, option func(...string) dataset.Option) {
	d.addText(flags, name, usage, func(column string) dataset.Option { return option(column) })
}

func (d *dataFlags) addCount(flags *pflag.FlagSet, name, usage string, option func(int) dataset.Option) {
	flags.Func(name, usage, func(text string) error {
		n, err := parseInt(text)
		d.options = append(d.options, option(n))
		return err
	})
}

func (d *dataFlags) addMark(flags *pflag.FlagSet, name, usage string, option func(rune) dataset.Option) {
	flags.Func(name, usage, func(text string) error {
		mark, err := parseMark(text)
		d.options = append(d.options, option(mark))
		return err
	})
}

var markNames = map[string]rune{"tab": '\t', `\t`: '\t', "space": ' ', "comma": ',', "semicolon": ';', "point": '.'}

func parseMark(text string) (rune, error) {
	if mark, ok := markNames[strings.ToLower(text)]; ok {
		return mark, nil
	}
	mark, size := utf8.DecodeRuneInString(text)
	if mark == utf8.RuneError || size != len(text) {
		return 0, mustBe("one character, or tab, space, comma, semicolon or point")
	}
	return mark, nil
}

// open checks the files of one table, and passes their notices on.
func (a *app) open(ctx context.Context, paths []string, d *dataFlags, more ...dataset.Option) (*dataset.File, error) {
	options := append([]dataset.Option{
		dataset.Progress(func(done, total int64) { a.progress.show("reading", done, total) }),
		dataset.Ignore(d.ignored...),
		dataset.Using(parquet.Reader(), xlsx.Reader()),
	}, d.options...)
	f, err := dataset.OpenAll(ctx, paths, append(options, more...)...)
	if err != nil {
		return nil, err
	}
	for _, notice := range f.NoticesFor(optionFlag) {
		a.note("%s", notice)
	}
	return f, nil
}

// taskOf returns the task that a file was read for.
func taskOf(s dataset.Summary) table.Task {
	if s.MultiLabel {
		return table.MultiLabel
	}
	if len(s.Classes) > 0 {
		return table.Classification
	}
	return table.Regression
}

// targetsOf returns a file's target columns.
func targetsOf(s dataset.Summary) []dataset.Column {
	return slices.DeleteFunc(slices.Clone(s.Columns), func(c dataset.Column) bool { return c.Role != dataset.RoleTarget })
}

func namesOf(columns []dataset.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}
