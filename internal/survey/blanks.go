package survey

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
)

// blankTallies gather the targets of the rows in which a feature is missing.
type blankTallies map[blankKey]*encode.Tally

// A blankKey is a feature, and a class or else a target.
type blankKey struct{ feature, target int }

// tallyBlank adds row i of those being added, in which a feature is missing.
func (s *Survey) tallyBlank(tallies blankTallies, feature, i int, w float64) {
	for k, v := range s.keys[i*len(s.targets):][:len(s.targets)] {
		key := blankKey{feature, k}
		if s.task == table.Classification {
			key.target = int(v)
		}
		if tallies[key] == nil {
			tallies[key] = new(encode.Tally)
		}
		tallies[key].Add(v, w)
	}
}

func (s *Survey) addBlanks(tallies blankTallies) {
	for key, t := range tallies {
		if s.task == table.Classification {
			s.features[key.feature].AddBlanks(s.classes.Categories[key.target], t.Moments())
		} else {
			s.features[key.feature].AddBlanks(s.targets[key.target].Name, t.Moments())
		}
	}
}

// blankShare returns the share of a column's weight that is missing, if that depends
// on the targets beyond doubt, and otherwise 0. By chance that happens to about one
// column in 20,000. A column of one value needs no such proof: its blanks are all that it
// tells, though they may matter only together with another feature.
func (f *findings) blankShare(column *encode.Summary) float64 {
	const leastRows = 5
	if len(column.Blanks) == 0 {
		return 0
	}
	total := f.targets[0].Weight
	var blank, statistic, freedom float64
	if len(f.classes.Categories) > 0 { // the G-test of the table of classes against blanks
		for _, label := range slices.Sorted(maps.Keys(column.Blanks)) {
			blank += column.Blanks[label].Weight
		}
		total, freedom = floats.Sum(f.classes.Weights), float64(len(f.classes.Categories)-1)
		for _, label := range f.classes.Seen() {
			class, seen := f.classes.WeightOf(label), column.Blanks[label].Weight
			statistic += 2 * (divergence(seen, class*blank/total) + divergence(class-seen, class*(1-blank/total)))
		}
	} else { // the share of each target's variance that lies between blank rows and others
		for _, target := range f.targets {
			m := column.Blanks[target.Name]
			blank, freedom = m.Weight, freedom+1
			if shift, variance := m.Mean-target.Mean, target.MeanSquare(target.Mean); variance > 0 {
				statistic += blank * total / (total - blank) * shift * shift / variance
			}
		}
	}
	// The statistic is χ² once the weights count rows.
	rows := float64(f.rows) / total
	telling := column.Min == column.Max || statistic*rows > freedom+4*math.Sqrt(2*freedom)+10
	if column.Weight > 0 && blank*rows >= leastRows && telling {
		return blank / total
	}
	return 0
}

func divergence(seen, expected float64) float64 {
	if seen <= 0 || expected <= 0 {
		return 0
	}
	return seen * math.Log(seen/expected)
}
