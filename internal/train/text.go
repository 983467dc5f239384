package train

import (
	"maps"
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode/lexicon"
	"github.com/golearnelm/elm/internal/method/series"
	"github.com/golearnelm/elm/internal/method/words"
	"github.com/golearnelm/elm/internal/survey"
)

// This file surveys a job's rows. If they have texts, or codes with many values, package words
// first learns scores of those, and the method gets a table with the scores as further columns.

// surveyRows gives the run its survey and its schema, and its lexicon if it needs one. first is
// the input's first table.
func (r *run) surveyRows(first table.Table) error {
	contents, err := r.Input.Contents(r.ctx, first)
	if err != nil {
		return err
	}
	if r.Input.Sparse || r.Rules.Given != nil && r.Rules.Given.Encoder != nil {
		return r.surveyAs(r.Input, r.sampleRows)
	}
	_, unasked := r.Method.(Refined)
	given, changes := r.Input, recoding{treatments: map[string]treatment{}}
	onlyTexts := false
	if len(contents) > 0 && first != nil {
		features, _, _ := given.Roles(first)
		onlyTexts = len(features) == len(contents)
	}
	for name, content := range contents {
		changes.treatments[name] = treatment{hashed: true}
		if !unasked && !onlyTexts && content != cell.NamedText && given.Group.Size() == 1 {
			changes.treatments[name] = treatment{leftOut: true} // as its reader saw all the rows
			delete(contents, name)
		}
	}
	keep := r.sampleRows
	if len(contents) > 0 {
		keep = func(columns int) int { return max(r.sampleRows(columns), textCells/columns) }
	}
	if err := r.surveyAs(changes.apply(given), keep); err != nil {
		return err
	}
	columns, err := r.openColumns(contents, unasked)
	if err != nil {
		return err
	}
	if len(columns) > 0 {
		err = r.learnWords(given, &changes, columns, unasked || onlyTexts)
	}
	if err == nil && (len(contents) > 0 || changes.scores != nil) {
		err = r.surveyAs(changes.apply(given), r.sampleRows)
	}
	r.noteLeftOut(changes, unasked)
	return err
}

// textCells is the least room for the sample of rows with texts. A million codes need millions
// of rows.
const textCells = 1 << 23

// An openColumn is one that may be worth scores.
type openColumn struct {
	words.Column
	content cell.Content
	numeric bool
}

// openColumns lists, by name, the features of many values. Unasked, those include the plain
// categories and the whole numbers that may be codes.
func (r *run) openColumns(contents map[string]cell.Content, unasked bool) (columns []openColumn, err error) {
	var codes []string
	if unasked {
		codes, err = r.survey.LikelyCodes(r.ctx, r.schema, slices.Concat(r.Rules.Quantities, r.Monotone.Increasing, r.Monotone.Decreasing, []string{r.Input.Split.Time}))
	}
	open := map[string]bool{}
	for _, f := range r.schema.Encoder.Features() {
		if contents[f.Name] != cell.Unsettled || slices.Contains(codes, f.Name) ||
			unasked && len(f.Categories)+len(r.schema.Once[f.Name]) > survey.FewCategories {
			open[f.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(open)) {
		columns = append(columns, openColumn{words.Column{Name: name}, contents[name], slices.Contains(codes, name)})
	}
	return columns, err
}

// listed returns those of a scored column's values that are categories too, with an input of their
// own and their text in the model.
func (r *run) listed(values words.Vocabulary) words.Vocabulary {
	// More flags than mostFlags only let the layer learn the rows by heart.
	const leastRows, mostFlags, mostSeries = 10, 16, 100_000
	switch _, refined := r.Method.(Refined); {
	case !refined: // a drawn neuron would lose the scores among the flags
		return words.Vocabulary{}
	case r.mayHaveSeries():
		return values.Commonest(mostSeries, series.LeastRows) // each may be a series, with a level
	}
	return values.Commonest(mostFlags, leastRows)
}

// learnWords decides what becomes of the open columns of the given input, and learns their
// scores. Unless unasked is set, only those that were named are scored.
func (r *run) learnWords(given survey.Input, changes *recoding, columns []openColumn, unasked bool) error {
	job, err := r.wordsJob(given, columns, changes.meanBytes())
	if err != nil {
		return err
	}
	if slices.ContainsFunc(columns, func(c openColumn) bool { return c.content != cell.Unsettled }) {
		r.survey.ReleaseRows() // Texts are surveyed again, whatever becomes of them.
	}
	var tried []treatment
	for _, c := range columns {
		values, err := c.Vocabulary(job.Pool)
		if err != nil {
			return err
		}
		missing := int(values.RowsOf(lexicon.Missing))
		distinct := len(values.Keys) - min(missing, 1)
		ids := c.content >= cell.ManyValues && cell.LooksLikeIDs(distinct, job.Sampled-missing)
		changes.treatments[c.Name] = treatment{leftOut: ids}
		c.Named, c.Needed = c.content == cell.NamedText, c.content == cell.NamedText
		if open := unasked && (ids || distinct > survey.FewCategories); !c.Needed && !open {
			continue
		}
		c.Flagged = !ids && !c.numeric
		job.Columns, tried = append(job.Columns, c.Column), append(tried, treatment{scored: true, cased: c.Cased, listed: r.listed(values)})
	}
	if len(job.Columns) == 0 {
		return nil
	}
	if changes.leavesOut() == len(r.schema.Encoder.Features()) && !slices.ContainsFunc(job.Columns, func(c words.Column) bool { return c.Needed }) {
		job.Columns[0].Needed = true // a model needs a feature
	}
	result, err := job.Fit()
	if err != nil || len(result.Names) == 0 {
		return err
	}
	var codes []string
	for k, c := range job.Columns {
		if result.Scored[k] {
			changes.treatments[c.Name] = tried[k]
		}
		if result.Scored[k] && c.Texts == nil {
			codes = append(codes, c.Name)
		}
	}
	if codes != nil {
		r.note("the whole numbers of %s act as codes, and are learnt as such too; to prevent that, name the column in %v", cell.QuoteList(codes), advice.Setting("dataset.AsNumeric"))
	}
	r.lexicon = result.Lexicon
	changes.scores, err = newScores(job, result)
	return err
}

func (r *run) noteLeftOut(changes recoding, tried bool) {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(changes.treatments)) {
		if changes.treatments[name].leftOut {
			names = append(names, name)
		}
	}
	switch {
	case names == nil:
	case tried:
		r.note("left out %s (IDs or free text that told nothing of held-out rows)", cell.QuoteList(names))
	default:
		r.note("left out %s (IDs or free text); this model learns from a text that is named in %v", cell.QuoteList(names), advice.Setting("dataset.AsText"))
	}
}
