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
	all := make([]float64, 4*len(features))
	parallel.For(len(features), func(k int) {
		j, surveyed := own[features[k].Name]
		if surveyed && !slices.Contains(spared, features[k].Name) && mayBeCodes(&s.features[j]) {
			r := s.roughness(j)
			copy(all[4*k:], []float64{r.steps, r.squares, r.noise, r.variance})
		}
	})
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

// A roughness sums over the steps from each value of a column to the next: the squared change
// in the targets' means, what noise would make of that, and what codes would that held all of the
// targets' variance. A step counts by the rows behind it, as von Neumann's ratio has it.
type roughness struct{ steps, squares, noise, variance float64 }

// roughness measures feature j of the sample. It is zero unless the cells are whole, with many
// values that repeat.
func (s *Survey) roughness(j int) (r roughness) {
	const mostRows, mostOutputs = 1 << 16, 4
	type group struct {
		rows float64
		sums [mostOutputs]float64
	}
	width := len(s.sample.cells) / len(s.sample.index)
	stride := width * (1 + len(s.sample.index)/mostRows)
	groups, all, squares := map[float64]*group{}, group{}, 0.0
	for first := 0; first < len(s.sample.cells); first += stride {
		v, targets := s.sample.cells[first+j], s.sample.cells[first+len(s.features):][:len(s.targets)]
		if math.IsNaN(v) {
			continue
		}
		if v != math.Trunc(v) {
			return r
		}
		g := groups[v]
		if g == nil {
			g = new(group)
			groups[v] = g
		}
		g.rows++
		all.rows++
		for k, y := range targets[:min(len(targets), mostOutputs)] {
			if s.task == table.Classification { // many classes share the outputs
				k, y = s.byValue[math.Float64bits(y)]%mostOutputs, 1
			} else if t := &s.targets[k]; t.Max > t.Min {
				y = (y - t.Mean) / (t.Max - t.Min)
			}
			g.sums[k] += y
			all.sums[k] += y
			squares += y * y
		}
	}
	distinct := float64(len(groups))
	if distinct <= FewCategories || all.rows < 2*distinct {
		return r
	}
	explained := func(g *group) (sum float64) {
		for _, y := range g.sums {
			sum += y * y / g.rows
		}
		return sum
	}
	within, values := squares, slices.Sorted(maps.Keys(groups))
	for _, v := range values {
		within -= explained(groups[v])
	}
	for i, v := range values[1:] {
		a, b := groups[values[i]], groups[v]
		rows := a.rows * b.rows / (a.rows + b.rows)
		for k := range a.sums {
			change := b.sums[k]/b.rows - a.sums[k]/a.rows
			r.squares += rows * change * change
		}
		r.variance += 2 * rows * (squares - explained(&all)) / all.rows
	}
	r.steps = distinct - 1
	r.noise = r.steps * max(within, 0) / (all.rows - distinct)
	return r
}
