package optim

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/parallel"
)

// Share lets ranks that all have the same problems, from [FromSums] or [FromRotated], divide
// the solves among them. For each problem, one rank has its result in results and the others
// nil, which Share replaces by a copy. A copy cannot start another solve. It has LeaveOneOut
// unless the original is [Result.Detached], which saves sending a Cholesky factor.
func Share(ctx context.Context, group parallel.Reducer, problems []*Problem, results []*Result) error {
	if group == nil || len(problems) != len(results) {
		return errors.New("optim: sharing needs a group, and a problem for each result")
	}
	for i, r := range results {
		switch p := problems[i]; {
		case p.empty():
			return errNoProblem
		case !canShare(p):
			return errors.New("optim: a kernel problem cannot be shared")
		case r == nil:
		case r.empty() || r.B.RawMatrix().Rows != p.neurons || len(r.Intercept) != p.outputs:
			return errNoResult
		case r.smoother != nil: // factorise now, while the other ranks do
			if _, err := r.smoother(); err != nil {
				return err
			}
		}
	}
	for i, r := range results {
		var err error
		results[i], err = share(ctx, group, problems[i], r)
		if err != nil {
			return err
		}
	}
	return nil
}

// A shareable is a gram that can take its factor from another rank.
type shareable interface {
	// order returns that of the matrix that it factorises.
	order() int
	adopt(cholesky) factor
}

func canShare(p *Problem) bool {
	_, ok := p.gram.(shareable)
	return ok
}

func share(ctx context.Context, group parallel.Reducer, p *Problem, r *Result) (*Result, error) {
	// The other ranks add zeros.
	var account [accountSize]float64
	weights, used := make([]float64, (p.neurons+1)*p.outputs), make([]float64, p.neurons)
	var factor cholesky
	if r != nil {
		var err error
		factor, err = r.describeSmoother(used)
		if err != nil {
			return nil, err
		}
		account = [...]float64{r.Objective, r.Gap, float64(r.Iterations), flag(r.Converged), r.Rho, r.Floor, flag(r.smoother != nil), 1, factor.shift}
		copy(weights[copy(weights, dense.Clone(r.B.RawMatrix()).Data):], r.Intercept)
	}
	message := slices.Concat(account[:], used, weights)
	if err := group.AllReduce(ctx, message); err != nil {
		return nil, err
	}
	account, used, weights = [accountSize]float64(message), message[accountSize:][:p.neurons], message[accountSize+p.neurons:]
	if account[7] != 1 {
		return nil, errors.New("optim: each shared result must come from exactly one rank")
	}
	if r == nil {
		r = &Result{
			B: dense.Wrap(dense.Over(weights, p.neurons, p.outputs)), Intercept: weights[p.neurons*p.outputs:],
			Objective: account[0], Gap: account[1], Iterations: int(account[2]), Converged: account[3] == 1, Rho: account[4], Floor: account[5],
		}
	}
	if account[6] == 0 {
		return r, nil
	}
	factor.shift = account[8]
	return r, r.shareSmoother(ctx, group, p, used, factor)
}

// accountSize counts a result's scalars, whether it has a smoother, the ranks that have
// it, and its smoother's shift.
const accountSize = 9

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// describeSmoother marks the neurons of the result's smoother, if it has one, and
// returns its factor.
func (r *Result) describeSmoother(used []float64) (cholesky, error) {
	if r.smoother == nil {
		return cholesky{}, nil
	}
	s, err := r.smoother()
	if err != nil || s.factor == nil {
		return cholesky{}, err
	}
	for i := range used {
		used[i] = flag(s.problem.neurons == len(used) || slices.Contains(s.neurons, i))
	}
	return s.factor.triangle(), nil
}

// shareSmoother sends the solver's factor to the other ranks, whose results lack one.
func (r *Result) shareSmoother(ctx context.Context, group parallel.Reducer, p *Problem, used []float64, factor cholesky) error {
	s := &smoother{problem: p, neurons: []int{}, shards: 1}
	for i, u := range used {
		if u == 1 {
			s.neurons = append(s.neurons, i)
		}
	}
	var form shareable
	n := 0
	if len(s.neurons) > 0 {
		s.problem = p.restrict(s.neurons)
		form = s.problem.gram.(shareable)
		n = form.order()
	}
	triangle, release := dense.Borrow(1, n*(n+1)/2)
	defer release()
	clear(triangle.Data)
	for i, rest := 0, triangle.Data; i < factor.u.N; i++ {
		rest = rest[copy(rest, factor.u.Data[i*factor.u.Stride:][i:n]):]
	}
	if err := group.AllReduce(ctx, triangle.Data); err != nil || r.smoother != nil {
		return err
	}
	if n > 0 {
		a, giveBack := square(n)
		u := blas64.Triangular{N: n, Stride: a.Stride, Data: a.Data, Uplo: blas.Upper, Diag: blas.NonUnit}
		for i, rest := 0, triangle.Data; i < n; i++ {
			rest = rest[copy(u.Data[i*u.Stride:][i:n], rest):]
		}
		s.factor = form.adopt(cholesky{u: u, shift: factor.shift, giveBack: giveBack})
		r.factor = s.factor
	}
	r.smoother = func() (*smoother, error) { return s, nil }
	return nil
}
