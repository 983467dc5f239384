package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"

	"github.com/golearnelm/elm/sparsemodel"
)

// maxBody is the most bytes in a request's body.
const maxBody = 1 << 20

// A predictor answers requests. Models and bindings are safe for concurrent use, so it needs
// no lock.
type predictor func(body []byte) (answer, error)

type answer struct {
	Label         string             `json:"label"`
	Probabilities map[string]float64 `json:"probabilities"`
	Unseen        []string           `json:"unseen,omitempty"`
}

// ServeHTTP implements http.Handler.
func (predict predictor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("the body is over %d bytes", maxBody), http.StatusRequestEntityTooLarge)
		return
	}
	var a answer
	if err == nil {
		a, err = predict(body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(a); err != nil {
		log.Print(err)
	}
}

// A flower is a request for the built-in model. A field that is absent or null is a
// missing value.
type flower struct {
	SepalLength *float64 `json:"sepal_length"`
	SepalWidth  *float64 `json:"sepal_width"`
	PetalLength *float64 `json:"petal_length"`
	PetalWidth  *float64 `json:"petal_width"`
}

// flowers predicts from structs. If the model and the type do not agree, it fails at once, and
// not at the first request.
func flowers(model *sparsemodel.Model) (predictor, error) {
	binding, err := sparsemodel.Bind[flower](model)
	if err != nil {
		return nil, err
	}
	classes := model.Classes()
	return func(body []byte) (answer, error) {
		var f flower
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.DisallowUnknownFields() // A misspelt field would otherwise be a missing value.
		if err := decoder.Decode(&f); err != nil {
			return answer{}, err
		}
		label, err := binding.Label(&f)
		if err != nil {
			return answer{}, err
		}
		probabilities := make([]float64, len(classes))
		err = binding.Probabilities(probabilities, &f)
		return answer{Label: label, Probabilities: byClass(classes, probabilities)}, err
	}, nil
}

// records predicts for any classifier.
func records(model *sparsemodel.Model) predictor {
	classes := model.Classes()
	return func(body []byte) (answer, error) {
		record, err := model.ParseJSON(body) // RowFromJSON gives the row alone.
		if err != nil {
			return answer{}, err
		}
		label, err := model.Label(record.Row)
		if err != nil {
			return answer{}, err
		}
		probabilities := make([]float64, len(classes))
		err = model.Probabilities(probabilities, record.Row)
		return answer{label, byClass(classes, probabilities), record.Unseen}, err
	}
}

func byClass(classes []string, probabilities []float64) map[string]float64 {
	named := make(map[string]float64, len(classes))
	for i, class := range classes {
		named[class] = probabilities[i]
	}
	return named
}
