package train

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/method/drawn/tune"
	"github.com/golearnelm/elm/internal/survey"
	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// Sharded is DGR-ELM. The shards are the ranks of the input's group, or else
// goroutines that each get a stratified part of the encoded rows. Both run one program.
type Sharded struct {
	Drawn
	Shards int
	// Exact replaces the rounds of consensus by one sum.
	Exact bool
	// Launch starts the goroutines, as parallel.Run does.
	Launch func(ctx context.Context, size int, program func(context.Context, parallel.Reducer) error) error
}

// A Mode is how shards reached their solution.
type Mode string

// The modes.
const (
	Exact     Mode = "exact"
	Consensus Mode = "consensus"
)

func (m Sharded) summed() Drawn { return m.Drawn }

func (m Sharded) needs(in survey.Input, columns int) needs {
	n := m.Drawn.needs(in, columns)
	n.oneRank = nil
	if m.Layer.FromRows() {
		n.oneRank = errors.New("Gaussian neurons are training rows, which ranks do not exchange; use another activation") //nolint:staticcheck // a proper name
	}
	shard := max(m.Layer.Neurons(math.MaxInt), calibrationRows) // with fewer rows, it is solved from them
	if ranks := in.Group.Size(); ranks == 1 {
		n.sample = max(n.sample, m.Shards*shard)
	} else if n.allRows == "" { // together they validate on as many rows as one would
		n.sample = max(n.sample/ranks, shard)
	}
	return n
}

// plan adds the matrices of the shards in this process: their own problems and their
// solvers', or else their copies of the sums and the messages that make those.
func (m Sharded) plan(s size) (footprint, error) {
	f, err := m.Drawn.plan(s)
	shards, sums := min(float64(m.Shards), s.rows), (f.neurons+s.outputs)*(f.neurons+s.outputs)
	if s.in.Group.Size() > 1 || shards == 1 {
		return f, err
	}
	each := 5*s.problem(math.Ceil(s.rows/shards), f.neurons) + 90*f.neurons*s.outputs
	switch {
	case !m.Fixed(): // a path leaves each a factor for every point
		each = max(each, 10*sums)
	case m.Exact || m.Budget > 0:
		each = max(each, 3*sums)
	}
	f.floats += shards*each + s.sample*(s.inputs+s.outputs)
	return f, err
}

func (m Sharded) fit(r *run) (*solution, error) {
	set, err := m.prepare(r)
	if err != nil {
		return nil, err
	}
	if m.Budget > 0 && !m.Exact {
		r.note("%v needs the shards' summed products, so the exact mode was used in place of consensus", advice.Setting("MaxNeurons"))
	}
	if set.Group.Size() == 1 && m.Shards > set.Rows {
		r.note("there are only %d rows, so there are as many shards, not %d", set.Rows, m.Shards)
		m.Shards = set.Rows
	}
	r.report.Shards = m.Shards
	rank := m.rank
	if m.Shards > set.Group.Size() {
		rank = m.goroutines
	}
	s, c, err := rank(r, set)
	switch {
	case err != nil:
		return nil, err
	case c.Design == nil:
		s.noStatistics = "consensus across ranks never sums them; use Exact"
	default:
		s.statistics, err = m.statistics(r, c.Choice, c.Design.Sums())
	}
	return s, err
}

// A shardChoice is a rank's choice and, after consensus, the design of its own rows.
type shardChoice struct {
	*tune.Choice
	own design.Design
}

// goroutines runs a rank for each shard in this process, and returns what rank 0 does.
func (m Sharded) goroutines(r *run, set *survey.Set) (s *solution, c shardChoice, err error) {
	shard, before, parts := set.Shards(m.Shards), *r, make([]design.Design, m.Shards)
	err = m.Launch(r.ctx, m.Shards, func(ctx context.Context, group parallel.Reducer) error {
		own, rows := before, shard(group)
		own.ctx, own.Input.Group, own.Input.Progress, own.report.Notes = ctx, group, rows.Progress, slices.Clip(before.report.Notes)
		solved, choice, err := m.rank(&own, rows)
		if err != nil {
			return err
		}
		parts[group.Rank()] = choice.own
		err = own.learn(solved)
		if group.Rank() == 0 {
			s, c, r.report, r.Record = solved, choice, own.report, own.Record
		}
		return err
	})
	if err == nil && c.Design == nil { // one process can keep statistics even so
		c.Design, err = c.Hidden.On(set).Join(parts)
	}
	return s, c, err
}

// rank is one shard's program. A search leaves every rank with the sums of all, and
// then there is nothing for consensus to find, unless it is to run as published.
func (m Sharded) rank(r *run, set *survey.Set) (*solution, shardChoice, error) {
	m.Solver.Progress = r.solving
	c, err := tune.Search(r.ctx, set, m.Space)
	if err != nil {
		return nil, shardChoice{}, err
	}
	r.solving(0, 0)
	if m.Exact || m.Budget > 0 || m.Shards == 1 || c.Design != nil && !m.Solver.PaperStop {
		r.report.Mode = Exact
		s, err := m.solve(r, c)
		return s, shardChoice{Choice: c}, err
	}
	r.report.Mode = Consensus
	own, err := c.Hidden.On(set.Alone()).Design(r.ctx)
	if err != nil {
		return nil, shardChoice{}, err
	}
	s, err := m.agree(r, c, own)
	return s, shardChoice{c, own}, err
}

// agree solves by consensus.
func (m Sharded) agree(r *run, c *tune.Choice, own design.Design) (*solution, error) {
	result, err := optim.Consensus(r.ctx, r.Input.Group, own.Problem(), c.Penalty, m.Solver)
	if err != nil {
		return nil, err
	}
	s := m.solution(r, c, result)
	if !result.Converged {
		r.note("consensus had not converged at the limit of %d rounds (duality gap %.2g), as happens when the shards differ or %v is large; "+
			"the exact mode (%v) needs one round whatever they hold", result.Iterations, result.Gap, advice.Setting("C"), advice.Setting("Exact"))
	}
	switch {
	case c.Path != nil:
	case c.Hidden.Folds != nil:
		s.held, err = m.heldOut(r, c, result)
		return s, err
	default:
		s.held, err = m.leaveOneOut(r, own, result, m.Shards)
		return s, err
	}
	path, err := m.solvePath(r, c)
	if err == nil {
		s.withPath(c, path)
	}
	return s, err
}
