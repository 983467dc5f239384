package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/golearnelm/elm/dataset/internal/csv"
	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

// An Option says how to read a file. Those that take a list add to it when
// they are repeated; of the others, the last one counts.
//
// An option takes a column by its name or, if no column has that name, by its
// number from 1, as "3" or "#3". Failing that, "a,b" stands for two columns.
type Option func(*settings)

type settings struct {
	layout.Hints
	format   string
	readers  []Reader
	encoding encoding.Encoding
	dates    cell.Pattern

	targets, ignored, numeric, categorical []string
	text                                   []string
	notMissing                             []string

	task     string
	schema   *Schema
	progress func(done, total int64)
	notify   func(notice string)

	whole    bool  // all the rows go into one grid
	part     bool  // the file is one of several ranks'
	drafting bool  // the file is read just once, for one grid
	err      error // from the first invalid option
}

const (
	formatCSV     = "csv"
	formatARFF    = "arff"
	formatLIBSVM  = "libsvm"
	formatJSONL   = "jsonl"
	formatParquet = "parquet"
	formatXLSX    = "xlsx"
	formatStructs = "structs"
	formatSQL     = "sql"

	taskClassify   = "classify"
	taskRegress    = "regress"
	taskMultiLabel = "multilabel"
)

func newSettings(options []Option) (*settings, error) {
	s := &settings{Hints: layout.Hints{MaxMemory: maxGridBytes}}
	for _, apply := range options {
		if apply != nil {
			apply(s)
		}
	}
	s.UsedIndexes = s.UsedIndexes && len(s.targets)+len(s.ignored)+len(s.numeric)+len(s.categorical)+len(s.text) == 0
	if s.KeepGoing && s.schema.forTraining() {
		s.err = cmp.Or(s.err, advice.Errorf("%v is only for rows that a model is to predict", advice.Option("keep-going")))
	}
	return s, s.err
}

// require records an invalid option unless ok holds.
func (s *settings) require(ok bool, option advice.Option, want, got string) {
	if !ok {
		s.err = cmp.Or(s.err, advice.Errorf("%v must be %s, not %s", option, want, cell.Quote(got)))
	}
}

// Format names the file's format: "csv" for any separated text, "arff" (which
// includes KEEL), "libsvm", "jsonl", "parquet" or "xlsx".
func Format(name string) Option {
	return func(s *settings) {
		s.format = strings.ToLower(name)
		known := headReaders[s.format] != nil || s.format == formatParquet || s.format == formatXLSX
		s.require(known, "format", "csv, arff, libsvm, jsonl, parquet or xlsx", name)
	}
}

// A Reader reads a binary format. Packages parquet and xlsx, under this one, each have one.
type Reader = layout.Binary

// Using adds to the formats that are read. A program links the library of a format only
// if it imports that format's package.
func Using(readers ...Reader) Option {
	return func(s *settings) { s.readers = append(s.readers, readers...) }
}

// Sheet chooses the sheet of a workbook, by its name or else by its number from 1. Without
// it, that is the first visible sheet with any cells.
func Sheet(name string) Option {
	return func(s *settings) { s.Sheet = name }
}

// Encoding names the file's character set as a web page would: "utf-16le",
// "windows-1251", "shift_jis". A byte order mark in the file overrides it.
func Encoding(name string) Option {
	return func(s *settings) {
		var err error
		s.encoding, err = htmlindex.Get(name)
		s.require(err == nil, "encoding", "a name such as utf-8 or windows-1252", name)
	}
}

// Separator sets the character between the cells of a CSV file. A space stands
// for any run of spaces and tabs.
func Separator(r rune) Option {
	return func(s *settings) {
		s.Separator = byte(r)
		s.require(csv.IsSeparator(r), "separator", "a tab, a space or an ASCII punctuation mark", string(r))
	}
}

// Decimal sets the decimal mark of a CSV file, '.' or ','. The other of the
// two may then group thousands.
func Decimal(mark rune) Option {
	return func(s *settings) {
		s.Decimal = byte(mark)
		s.require(mark == '.' || mark == ',', "decimal", "a point or a comma", string(mark))
	}
}

// Header says whether a CSV file has a row of column names.
func Header(present bool) Option {
	return func(s *settings) { s.Header = &present }
}

// Skip passes over the first lines of the file.
func Skip(lines int) Option {
	return func(s *settings) {
		s.Skip = lines
		s.require(lines >= 0, "skip", "0 or more", fmt.Sprint(lines))
	}
}

// Indexes sets the highest feature index of a LIBSVM file, so that the parts
// of one data set get the same columns.
func Indexes(highest int) Option {
	return func(s *settings) {
		s.Indexes = highest
		s.require(highest >= 1 && highest <= layout.MaxColumns, "indexes", fmt.Sprint("from 1 to ", layout.MaxColumns), fmt.Sprint(highest))
	}
}

// FirstIndex says whether a LIBSVM file counts its features from 0 or from 1.
// With [ForModel], that index stands for the model's first feature.
func FirstIndex(index int) Option {
	return func(s *settings) {
		s.FirstIndex = &index
		s.require(index == 0 || index == 1, "first-index", "0 or 1", fmt.Sprint(index))
	}
}

// DateFormat gives the pattern of the dates in a CSV file, in ARFF's notation:
// "dd/MM/yyyy", "yyMMdd". It applies to each column whose values all match it.
func DateFormat(pattern string) Option {
	return func(s *settings) {
		var err error
		s.dates, err = cell.NewPattern(pattern)
		s.require(err == nil, "date-format", "a pattern such as dd/MM/yyyy", pattern)
	}
}

// Missing adds to the words that mark a missing cell, which are blank, "?",
// "NA", "N/A", "null", "NaN" and their usual other spellings.
func Missing(words ...string) Option {
	return func(s *settings) { s.Missing = append(s.Missing, words...) }
}

// NotMissing makes categories of words that usually mark a missing cell, such as
// "NA" for North America. Among numbers and dates they still mark one.
func NotMissing(words ...string) Option {
	return func(s *settings) { s.notMissing = append(s.notMissing, words...) }
}

// Target names the columns to predict. Without it the target is the last
// column, or LIBSVM's label, or KEEL's outputs.
func Target(columns ...string) Option {
	return func(s *settings) { s.targets = append(s.targets, columns...) }
}

// Ignore leaves columns out.
func Ignore(columns ...string) Option {
	return func(s *settings) { s.ignored = append(s.ignored, columns...) }
}

// AsNumeric reads columns as numbers or dates, and keeps them even if they are
// empty. A fit never takes them for codes. Messages call it the numeric option.
func AsNumeric(columns ...string) Option {
	return func(s *settings) { s.numeric = append(s.numeric, columns...) }
}

// AsCategorical reads columns as categories, even if they look like numbers or
// IDs. Messages call it the categorical option.
func AsCategorical(columns ...string) Option {
	return func(s *settings) { s.categorical = append(s.categorical, columns...) }
}

// Task says what the target is for, "classify" or "regress", in place of the
// rule given at [Summary]. With "multilabel", each of several targets is a label
// that a row has or not. Unless [Target] or the file names those, they are the last
// columns, as far as they hold only yes and no.
func Task(name string) Option {
	return func(s *settings) {
		s.task, s.MultiLabel = name, name == taskMultiLabel
		s.require(name == taskClassify || name == taskRegress || s.MultiLabel, "task", "classify, regress or multilabel", name)
	}
}

// Progress has report called during each pass over the file, with the bytes
// read so far and the file's size. Each pass starts again from zero.
func Progress(report func(done, total int64)) Option {
	return func(s *settings) { s.progress = report }
}

// ForModel reads the file for a trained model. Columns are matched by name in
// any order, or by position if the file or the model has no names, and get the
// schema's names and types. Other columns are left out. A missing feature is
// an error; the targets are optional, and rows without one are kept.
func ForModel(schema Schema) Option {
	return func(s *settings) {
		s.schema, s.Features, s.Categories = &schema, namesOf(schema.Features), map[string]bool{}
		s.Targets = namesOf(schema.Targets)
		positions, _ := trainingPositions(schema.Features)
		s.Positional, s.DecimalComma, s.NoteRows = positions != nil, schema.DecimalComma, schema.NoteRows
		for _, field := range slices.Concat(schema.Features, schema.Targets) {
			s.Percentages = s.Percentages || field.Unit == "%"
			for _, category := range field.Categories {
				s.Categories[category] = true
			}
		}
	}
}
