package golearnelm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sjwhitworth/golearn/evaluation"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

func Example() {
	iris, err := dataset.Load("../testdata/iris.csv")
	if err != nil {
		log.Fatal(err)
	}
	cls := golearnelm.NewGRELM() // tunes itself
	cls.MaxNeurons = 8
	if err := cls.Fit(iris); err != nil {
		log.Fatal(err)
	}
	predicted, err := cls.Predict(iris)
	if err != nil {
		log.Fatal(err)
	}
	confusion, err := evaluation.GetConfusionMatrix(iris, predicted)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cls.Model().Neurons() <= 8, evaluation.GetAccuracy(confusion) > 0.95)

	// The model alone predicts from a plain row.
	fmt.Println(cls.Model().Label([]float64{5.1, 3.5, 1.4, 0.2}))
	// Output:
	// true true
	// setosa <nil>
}

func ExampleGRELM_Path() {
	votes, err := dataset.Load("../testdata/house-votes.csv")
	if err != nil {
		log.Fatal(err)
	}
	cls := golearnelm.NewGRELM()
	cls.Neurons, cls.WeightScale, cls.C = 100, 1, 1
	cls.Lambda1Grid = []float64{0.1, 1, 10}
	if err := cls.Fit(votes); err != nil {
		log.Fatal(err)
	}
	for _, p := range cls.Path().Points() {
		fmt.Printf("λ₁ = %v: %d neurons, %.0f%% right\n", p.Lambda1, p.Neurons, 100*p.Score)
	}
	smallest, err := cls.Path().Model(0)
	fmt.Println(smallest.Neurons(), err)
	// Output:
	// λ₁ = 10: 13 neurons, 94% right
	// λ₁ = 1: 58 neurons, 96% right
	// λ₁ = 0.1: 91 neurons, 96% right
	// 13 <nil>
}

func ExampleCrossValidate() {
	quakes, err := dataset.Load("../testdata/quakes.csv")
	if err != nil {
		log.Fatal(err)
	}
	reg := golearnelm.NewELMRegressor()
	reg.Neurons = 100
	v, err := golearnelm.CrossValidate(context.Background(), reg, quakes, 5, 1)
	if err != nil {
		log.Fatal(err)
	}
	rmse, err := golearnelm.RMSE(quakes, v.Predictions)
	fmt.Printf("%.2f %v\n", rmse, err)
	// Output: 0.19 <nil>
}

func ExampleFromMatrix() {
	x, y := mat.NewDense(50, 1, nil), mat.NewDense(50, 1, nil)
	for i := range 50 {
		x.Set(i, 0, float64(i))
		y.Set(i, 0, float64(i*i))
	}
	reg := golearnelm.NewELMRegressor()
	if err := reg.FitContext(context.Background(), golearnelm.FromMatrix(x, y)); err != nil {
		log.Fatal(err)
	}
	prediction := make([]float64, 1)
	err := reg.Model().Scores(prediction, []float64{20.5})
	fmt.Printf("%.0f %v\n", prediction[0], err)
	// Output: 420 <nil>
}

func ExampleELM_Update() {
	cls := golearnelm.NewELM()
	cls.WeightScale, cls.C = 1, 100
	for _, batch := range []golearnelm.Data{
		golearnelm.FromLabels(mat.NewDense(4, 1, []float64{0, 1, 9, 10}), []string{"cold", "cold", "hot", "hot"}),
		golearnelm.FromLabels(mat.NewDense(2, 1, []float64{4, 6}), []string{"mild", "mild"}),
	} {
		if err := cls.Update(context.Background(), batch); err != nil {
			log.Fatal(err)
		}
		fmt.Println(cls.Report().Rows, cls.Model().Classes())
	}
	fmt.Println(cls.Model().Label([]float64{5}))
	// Output:
	// 4 [cold hot]
	// 6 [cold hot mild]
	// mild <nil>
}
