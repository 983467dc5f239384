package optim_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/optim"
	"github.com/golearnelm/elm/parallel"
)

// sixRows returns the outputs of three neurons, and the targets 1 + 2h₀ − h₂.
func sixRows() optim.Rows {
	return optim.Rows{
		H: mat.NewDense(6, 3, []float64{
			0.1, 0.9, 0.5,
			0.8, 0.3, 0.1,
			0.4, 0.6, 0.9,
			0.9, 0.7, 0.6,
			0.2, 0.1, 0.2,
			0.6, 0.4, 0.8,
		}),
		T: mat.NewDense(6, 1, []float64{0.7, 2.5, 0.9, 2.2, 1.2, 1.4}),
	}
}

func ExampleRidge() {
	problem, err := optim.FromRows(sixRows(), true)
	if err != nil {
		log.Fatal(err)
	}
	r, err := optim.Ridge(problem, 100)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("B = %.2f, intercept %.2f\n", mat.Col(nil, 0, r.B), r.Intercept)
	// Output: B = [1.96 -0.02 -0.97], intercept [1.01]
}

func ExamplePath() {
	problem, err := optim.FromRows(sixRows(), true)
	if err != nil {
		log.Fatal(err)
	}
	var penalties []optim.Penalty
	for _, share := range []float64{1, 0.5, 0.1} {
		penalties = append(penalties, optim.Penalty{C: 100, Lambda1: share * problem.Lambda1Max(100), Lambda2: 0.1})
	}
	for r, err := range optim.Path(context.Background(), problem, penalties, optim.Settings{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("surviving neurons:", r.Support())
	}
	// Output:
	// surviving neurons: []
	// surviving neurons: [0]
	// surviving neurons: [0 2]
}

func ExampleConsensus() {
	all := sixRows()
	err := parallel.Run(context.Background(), 2, func(ctx context.Context, group parallel.Reducer) error {
		// Each rank sees three of the rows.
		lo, hi := 3*group.Rank(), 3*group.Rank()+3
		own := optim.Rows{H: all.H.Slice(lo, hi, 0, 3).(*mat.Dense), T: all.T.Slice(lo, hi, 0, 1).(*mat.Dense)}
		problem, err := optim.FromRows(own, true)
		if err != nil {
			return err
		}
		r, err := optim.Consensus(ctx, group, problem, optim.Penalty{C: 100, Lambda1: 5, Lambda2: 0.1}, optim.Settings{Tolerance: 1e-8})
		if err == nil && group.Rank() == 0 {
			fmt.Printf("neurons %v, objective %.2f\n", r.Support(), r.Objective)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: neurons [0 2], objective 14.74
}

func ExampleAbsolute() {
	rows := sixRows()
	rows.T.Set(5, 0, 100) // an outlier
	problem, err := optim.FromRows(rows, true)
	if err != nil {
		log.Fatal(err)
	}
	r, err := optim.Absolute(context.Background(), problem, optim.Penalty{C: 100, Lambda1: 1}, optim.Settings{Tolerance: 1e-8})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("B₀ = %.2f, B₂ = %.2f\n", r.B.At(0, 0), r.B.At(2, 0))
	// Output: B₀ = 2.00, B₂ = -1.00
}

func ExampleGradientDescent() {
	problem, err := optim.FromRows(sixRows(), true)
	if err != nil {
		log.Fatal(err)
	}
	objective, err := optim.OutputWeights(problem, nil)
	if err != nil {
		log.Fatal(err)
	}
	r, err := optim.GradientDescent(context.Background(), objective, optim.Descent{MaxIterations: 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mean squared errors: %.3f\n", r.Loss)
	// Output: mean squared errors: [0.431 0.031 0.007 0.003]
}
