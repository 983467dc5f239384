package sparsemodel

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/network/direct"
	"github.com/golearnelm/elm/internal/wire"
)

// Links are a linear term beside the neurons. They add to each output the sum of
// weight·(cell − centre) over some numeric features, kept within bounds.
type Links struct {
	// Features names the linked features. Centres and Needed have an element for each.
	Features []string
	Centres  []float64
	// Needed tells that the links add nothing to a row that lacks this feature. Any other
	// missing value counts as its centre.
	Needed []bool
	// Weights has those of each output in turn, one for each linked feature.
	Weights []float64
	// Low and High bound each output's sum.
	Low, High []float64
}

func (l Links) clone() Links {
	return Links{slices.Clone(l.Features), slices.Clone(l.Centres), slices.Clone(l.Needed), slices.Clone(l.Weights), slices.Clone(l.Low), slices.Clone(l.High)}
}

// direct checks a spec's links, and returns them by the positions of their cells. They are nil
// if it has none.
func (s *Spec) direct() (*direct.Links, error) {
	l, n, outputs := s.Links, len(s.Links.Features), len(s.Intercept)
	numbers := slices.Concat(l.Centres, l.Weights, l.Low, l.High)
	switch {
	case n+len(l.Needed)+len(numbers) == 0:
		return nil, nil
	case n == 0 || len(l.Centres) != n || len(l.Needed) != n || len(l.Weights) != n*outputs || len(l.Low) != outputs || len(l.High) != outputs:
		return nil, fmt.Errorf("the links do not suit their %d features and %d outputs", n, outputs)
	case !dense.Finite(numbers):
		return nil, errors.New("a number of the links is not finite")
	}
	positions := make(map[string]int, len(s.Features))
	for j, f := range s.Features {
		positions[f.Name] = j
	}
	d := &direct.Links{Centres: l.Centres, Needed: l.Needed, Weights: dense.Over(l.Weights, outputs, n), Low: l.Low, High: l.High}
	for _, name := range l.Features {
		j, ok := positions[name]
		if !ok || len(s.Features[j].Categories) > 0 {
			return nil, fmt.Errorf("%q has a link, but is not a numeric feature", name)
		}
		d.Columns = append(d.Columns, j)
	}
	return d, nil
}

// A linkedNetwork adds links to the scores of another.
type linkedNetwork struct {
	network
	links   *direct.Links
	typical []float64
}

// withLinks returns a network with the spec's links, if it has any.
func withLinks(n network, s *Spec) (network, error) {
	links, err := s.direct()
	if links == nil {
		return n, err
	}
	return &linkedNetwork{n, links, s.typicalRow()}, nil
}

func (n *linkedNetwork) scores(dst dense.Matrix, x *block, s *scratch) (int, error) {
	if i, err := n.network.scores(dst, x, s); err != nil {
		return i, err
	}
	for i := range dst.Rows {
		n.links.Add(dense.Row(dst, i), x.row(i, s))
	}
	return 0, nil
}

func (n *linkedNetwork) explain(effects, row []float64, output int) error {
	l := n.links
	own, usual := make([]float64, len(l.Low)), make([]float64, len(l.Low))
	l.Add(own, row)
	l.Add(usual, n.typical)
	if j := l.Lacking(row); j >= 0 {
		effects[j] -= usual[output]
		return n.network.explain(effects, row, output)
	}
	shares := slices.Clone(dense.Row(l.Weights, output))
	for k := range shares {
		shares[k] *= l.Distance(row, k) - l.Distance(n.typical, k)
	}
	if sum := floats.Sum(shares); sum != 0 && (own[output] == l.Low[output] || own[output] == l.High[output]) {
		floats.Scale((own[output]-usual[output])/sum, shares)
	}
	for k, j := range l.Columns {
		effects[j] += shares[k]
	}
	return n.network.explain(effects, row, output)
}

var linksSection = wire.Section[Spec]{
	Name:   "links",
	Needed: func(s *Spec) bool { return len(s.Links.Features) > 0 },
	Layout: func(c *wire.Codec, s *Spec) {
		c.Strings(&s.Links.Features)
		c.Floats(&s.Links.Centres)
		wire.List(c, &s.Links.Needed, 1, c.Bool)
		c.Floats(&s.Links.Weights)
		c.Floats(&s.Links.Low)
		c.Floats(&s.Links.High)
	},
}
