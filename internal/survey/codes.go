package survey

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/cell"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/split"
	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/parallel"
)

// FewCategories is the most values of a column that a flag for each serves as well as a score.
const FewCategories = 40

// Contents returns what the readers of all ranks say of the features, given the rank's first
// table, which may be nil. It lists only those of many values, and named texts.
func (in Input) Contents(ctx context.Context, first table.Table) (map[string]cell.Content, error) {
	contents := map[string]cell.Content{}
	if first != nil {
		features, _, _ := in.Roles(first) // the survey reports what is wrong with the roles
		for _, c := range features {
			if c.Categorical && c.Reading.Content >= cell.ManyValues {
				contents[c.Name] = c.Reading.Content
			}
		}
	}
	var names []string
	var kinds []int
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		names, kinds = append(names, name), append(kinds, int(contents[name]))
	}
	layout := func(c *wire.Codec) {
		c.Strings(&names)
		c.Ints(&kinds)
	}
	err := Exchange(ctx, in.Group, layout, func() {
		for k, name := range names {
			contents[name] = max(contents[name], cell.Content(kinds[k]))
		}
	})
	return contents, err
}

// Exchange sends the values that layout visits to all other ranks. It then reads those of each
// rank in turn into their place, and calls use. A rank that is alone does nothing.
func Exchange(ctx context.Context, group parallel.Reducer, layout func(*wire.Codec), use func()) error {
	if group.Size() == 1 {
		return nil
	}
	messages, err := gather(ctx, group, wire.Encode(layout))
	for _, message := range messages {
		if err := wire.Decode(message, layout); err != nil {
			return err
		}
		use()
	}
	return err
}

// PlanOfCopies is [Set.Plan] for n folds, with the copies of a row in one fold where
// [Set.WithoutCopies] would merge them. It reports whether there are such.
func (s *Set) PlanOfCopies(ctx context.Context, n int) (split.Plan, bool, error) {
	merged, err := s.WithoutCopies(ctx)
	joined := *s
	joined.foldsByContent = merged != s
	return joined.Plan(n, n), joined.foldsByContent, err
}

// LikelyCodes names the features of whole numbers in which neighbouring values have targets as
// unlike as distant ones would: far more than noise explains. It passes over the spared ones.
func (s *Survey) LikelyCodes(ctx context.Context, schema *Schema, spared []string) ([]string, error) {
	// A column is worth a trial if the steps between its values stand so many deviations clear
	// of noise, and hold this share of the targets' variance.
	const deviations, leastShare = 6, 0.05
	own := make(map[string]int, len(s.features))
	for j := range s.features {
		own[s.features[j].Name] = j
	}
	features := schema.Encoder.Features()
	var tried, columns []int // among the schema's features, and among the sample's columns
	for k, f := range features {
		if j, surveyed := own[f.Name]; surveyed && !slices.Contains(spared, f.Name) && mayBeCodes(&s.features[j]) {
			tried, columns = append(tried, k), append(columns, j)
		}
	}
	measured, err := s.roughnesses(columns)
	if err != nil {
		return nil, err
	}
	all := make([]float64, 4*len(features))
	for n, r := range measured {
		copy(all[4*tried[n]:], []float64{r.steps, r.squares, r.noise, r.variance})
	}
	if err := s.in.Group.AllReduce(ctx, all); err != nil {
		return nil, err
	}
	var names []string
	for k, f := range features {
		r := roughness{all[4*k], all[4*k+1], all[4*k+2], all[4*k+3]}
		// Successive squared differences of normal noise have a variance of 3, with their covariances.
		if excess := r.squares - r.noise; excess > deviations*r.noise*math.Sqrt(3/r.steps) && excess > leastShare*r.variance {
			names = append(names, f.Name)
		}
	}
	return names, nil
}

func mayBeCodes(c *encode.Summary) bool {
	return !c.Categorical && !c.IsDate() && c.Reading.Unit == "" && !c.Reading.Quantity &&
		c.Max-c.Min >= FewCategories && c.Min == math.Trunc(c.Min) && c.Max == math.Trunc(c.Max)
}
