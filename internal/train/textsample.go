package train

import (
	"cmp"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode/lexicon"
	"github.com/golearnelm/elm/internal/method/words"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/parallel"
)

// mostWordsMemory bounds what learning the scores takes. Past it, they are learnt from a sample.
const mostWordsMemory = 1 << 30

// wordsJob returns the job of the surveyed rows, without its columns, and gives those the cells
// of the job's sample. A row has so many bytes of text.
func (r *run) wordsJob(given survey.Input, columns []openColumn, textBytes float64) (job words.Job, err error) {
	set, err := r.survey.Cells(r.ctx, r.schema)
	if err != nil {
		return job, err
	}
	ranks := float64(set.Group.Size())
	rows := []float64{float64(min(r.MaxMemory/2, mostWordsMemory)) / words.RowBytes(len(columns), r.schema.Outputs(), textBytes) / ranks}
	if err := set.Group.AllReduce(r.ctx, rows); err != nil {
		return job, err
	}
	if int(rows[0]) < set.Sampled {
		r.note("the scores of texts and codes were learnt from a sample of %d rows", int(rows[0]))
		set, err = set.Fewer(r.ctx, max(int(rows[0]), leastSample))
	}
	if err != nil {
		return job, err
	}
	if err := r.readOpen(given, newPlaces(set.Sample.Index), columns); err != nil {
		return job, err
	}
	set.Prose = slices.ContainsFunc(columns, func(c openColumn) bool { return !c.numeric && c.Texts.AreProse() })
	job.Related = given.Folds != nil
	job.Folds, job.Forecast, err = r.wordFolds(given, set)
	if err != nil {
		return job, err
	}
	set, _, err = r.rates(set)
	if err != nil {
		return job, err
	}
	var plain []int
	for column, j := range set.Schema.Encoder.Owners() {
		f := r.schema.Encoder.Features()[j]
		if !slices.ContainsFunc(columns, func(c openColumn) bool { return c.Name == f.Name && !c.numeric }) {
			plain, job.Categories = append(plain, column), append(job.Categories, len(f.Categories))
		}
	}
	own := *set
	own.Sample.X = dense.PickColumns(set.Sample.X, plain)
	job.Pool, err = own.Pool(r.ctx)
	return job, err
}

// wordFolds returns the fold of each row of the sample. They keep groups, periods and copies
// together. By time, the last fold is the rows that the fit holds out.
func (r *run) wordFolds(in survey.Input, set *survey.Set) (folds []int, forecast bool, err error) {
	if in.Folds == nil {
		plan, copies, err := set.PlanOfCopies(r.ctx, words.Folds)
		r.noCopies = !copies
		return plan.Folds, false, err
	}
	if _, column := in.Split.Named(); column == "" {
		return dense.Pick(split.Given(in.Folds, words.Folds).Folds, set.Sample.Index), false, nil
	}
	parts, _, err := in.Divide(words.Folds)
	if err != nil {
		return nil, false, err
	}
	forecast = in.Split.Time != ""
	for _, i := range set.Sample.Index {
		switch {
		case !forecast:
			folds = append(folds, parts[i])
		case in.Folds[i] == split.NoFold:
			folds = append(folds, min(parts[i], words.Folds-2))
		default:
			folds = append(folds, words.Folds-1)
		}
	}
	return folds, forecast, nil
}

// places lists the rows of a sample in the order of the source.
type places []place

type place struct{ source, sample int }

func newPlaces(index []int) places {
	list := make(places, len(index))
	for i, source := range index {
		list[i] = place{source, i}
	}
	slices.SortFunc(list, func(a, b place) int { return cmp.Compare(a.source, b.source) })
	return list
}

// within returns the places among so many rows of the source, from the first on.
func (list places) within(first, rows int) places {
	find := func(source int) int {
		k, _ := slices.BinarySearchFunc(list, source, func(p place, source int) int { return cmp.Compare(p.source, source) })
		return k
	}
	return list[find(first):find(first+rows)]
}

// readOpen reads the input once more, for the open columns' cells in the sampled rows.
func (r *run) readOpen(in survey.Input, sampled places, columns []openColumn) error {
	setText := make([]func(row int, text string), len(columns))
	for k := range columns {
		c := &columns[k]
		if c.numeric {
			c.Values = make([]uint32, len(sampled))
		} else {
			c.Texts, setText[k] = words.NewTexts(len(sampled))
		}
	}
	first := 0
	for t, err := range in.Source {
		if err := cmp.Or(err, r.ctx.Err()); err != nil {
			return err
		}
		if err := readOpenCells(t, first, sampled.within(first, t.Rows()), columns, setText); err != nil {
			return err
		}
		first += t.Rows()
	}
	if len(sampled.within(0, first)) < len(sampled) {
		return survey.ErrChanged
	}
	parallel.For(len(columns), func(k int) {
		if c := &columns[k]; !c.numeric {
			c.Values = c.Texts.Keys(false)
		}
	})
	return nil
}

func readOpenCells(t table.Table, first int, sampled places, columns []openColumn, setText []func(row int, text string)) error {
	return table.Chunks(len(columns), 1, func(k, _, _ int) error {
		c, text := &columns[k], ""
		wanted := table.Column{Name: c.Name}
		if !c.numeric {
			wanted.Store = &table.TextStore{Set: func(_ []float64, cell string) { text = cell }}
		}
		read, err := table.Select(t, []table.Column{wanted})
		v, reading := make([]float64, 1), readingOf(t, c.Name)
		for n := 0; n < len(sampled) && err == nil; n++ {
			i := sampled[n].sample
			err = read(v, sampled[n].source-first)
			switch {
			case c.numeric:
				c.Values[i] = lexicon.Number(v[0])
			case reading.MeansMissing(text):
				setText[k](i, "")
			default:
				setText[k](i, text)
			}
		}
		return err
	})
}
