// Readme is the README's second program: it trains the default model on the Fiji
// earthquakes, saves it, and serves a record. Run it from the repository's root.
package main

import (
	"fmt"
	"log"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/sparsemodel"
)

func main() {
	data, err := dataset.Load("testdata/quakes.csv") // 1000 earthquakes, the magnitude last
	check(err)
	regressor := golearnelm.NewRefinedRegressor()
	check(regressor.Fit(data))
	check(regressor.Save("quakes.elm"))

	model, err := sparsemodel.Load("quakes.elm") // in a server: no golearn, no training data
	check(err)
	row, err := model.RowFromJSON([]byte(`{"lat": -20.4, "long": 181.6, "depth": 562, "stations": 61}`))
	check(err)
	magnitude := make([]float64, model.Outputs())
	check(model.Scores(magnitude, row))
	fmt.Printf("Magnitude: %.1f\n", magnitude[0]) // about 5
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
