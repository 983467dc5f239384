package words

import (
	"math"
	"slices"
)

const (
	// A column helps if the held-out rows' squared error grows without its terms, by so many
	// standard errors. A pair of columns that do not help by themselves is one of many that are
	// tried, and so needs more.
	columnErrors, pairErrors = 2.5, 3.5
	// It must also grow by a share that is worth the further inputs. The network follows most of
	// a number's steps by itself, and learns flags about as well unless they decide much.
	leastGain, numberGain, flaggedGain = 0.002, 0.03, 0.15
)

// A gain is the share by which some terms lower the held-out error, and its standard error.
type gain struct{ share, deviation float64 }

func (g gain) isClear(errors, least float64) bool { return g.share > max(errors*g.deviation, least) }

// helpful returns those of the regressed terms that held-out rows gain by, or that are needed.
func (f *fit) helpful(terms []*term) ([]*term, error) {
	groups := make([][]*term, len(f.Columns)) // of each column, and then each pair alone
	for _, t := range terms {
		if t.isPair() {
			groups = append(groups, []*term{t})
		} else {
			groups[t.columns[0]] = append(groups[t.columns[0]], t)
		}
	}
	gains, err := f.gains(terms, groups)
	if err != nil {
		return nil, err
	}
	helps, worthwhile := make([]bool, len(f.Columns)), false
	admit := func(columns []int, g gain, errors float64) {
		least, flagged := leastGain, true
		for _, c := range columns {
			flagged = flagged && f.Columns[c].Flagged
			if f.Columns[c].Texts == nil {
				least = numberGain
			}
		}
		for _, c := range columns {
			helps[c] = helps[c] || g.isClear(errors, least)
		}
		worthwhile = worthwhile || g.isClear(errors, least) && (!flagged || g.share > flaggedGain)
	}
	for c, column := range f.Columns {
		helps[c], worthwhile = column.Needed, worthwhile || column.Needed
		admit([]int{c}, gains[c], columnErrors)
	}
	pairs, pairGains := slices.Concat(groups[len(helps):]...), gains[len(helps):]
	for p, t := range pairs {
		admit(t.columns, pairGains[p], pairErrors)
	}
	if !worthwhile {
		return nil, nil
	}
	return slices.DeleteFunc(slices.Clone(terms), func(t *term) bool {
		if t.isPair() {
			return !helps[t.columns[0]] || !helps[t.columns[1]] || pairGains[slices.Index(pairs, t)].share <= 0
		}
		return !helps[t.columns[0]]
	}), nil
}

// gains returns that of each group of the terms.
func (f *fit) gains(terms []*term, groups [][]*term) ([]gain, error) {
	all := make([]float64, 2*len(groups)+1)
	sums, squares, loss := all[:len(groups)], all[len(groups):2*len(groups)], &all[2*len(groups)]
	held := func(terms []*term, k, i int) (score float64) {
		for _, t := range terms {
			score += float64(t.sums[k].held[i])
		}
		return score
	}
	misses := make([]float64, len(f.shares))
	for k, residuals := range f.residuals {
		for i, y := range residuals {
			misses[i] = float64(y) - held(terms, k, i)
			*loss += float64(f.shares[i]) * misses[i] * misses[i]
		}
		for g, group := range groups {
			for i, miss := range misses {
				score := held(group, k, i)
				growth := float64(f.shares[i]) * score * (2*miss + score)
				sums[g] += growth
				squares[g] += growth * growth
			}
		}
	}
	err := f.Sum(all)
	gains := make([]gain, len(groups))
	for g := range gains {
		gains[g] = gain{sums[g] / *loss, math.Sqrt(squares[g]) / *loss}
	}
	return gains, err
}
