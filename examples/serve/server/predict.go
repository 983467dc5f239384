package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"net/http"

	"github.com/golearnelm/elm/sparsemodel"
)

// maxBody is the most bytes in a request's body.
const maxBody = 1 << 20

// A predictor answers requests. A model is safe for concurrent use, so it needs
// no lock.
type predictor struct {
	model    *sparsemodel.Model
	features []sparsemodel.Feature
	classes  []string
}

type answer struct {
	Label         string             `json:"label"`
	Probabilities map[string]float64 `json:"probabilities"`
}

// ServeHTTP implements http.Handler.
func (p *predictor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("the body is over %d bytes", maxBody), http.StatusRequestEntityTooLarge)
		return
	}
	var a answer
	if err == nil {
		a, err = p.predict(body)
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

func (p *predictor) predict(body []byte) (answer, error) {
	row, err := p.parse(body)
	if err != nil {
		return answer{}, err
	}
	label, err := p.model.Label(row)
	if err != nil {
		return answer{}, err
	}
	probabilities := make([]float64, len(p.classes))
	if err := p.model.Probabilities(probabilities, row); err != nil {
		return answer{}, err
	}
	a := answer{label, map[string]float64{}}
	for i, class := range p.classes {
		a.Probabilities[class] = probabilities[i]
	}
	return a, nil
}

// parse turns a JSON object into a row, with the cells in the model's order.
func (p *predictor) parse(body []byte) ([]float64, error) {
	var cells map[string]any
	if err := json.Unmarshal(body, &cells); err != nil {
		return nil, fmt.Errorf("the body must be a JSON object of features: %w", err)
	}
	row := make([]float64, len(p.features))
	for i, f := range p.features {
		cell, present := cells[f.Name]
		number, isNumber := cell.(float64)
		text, isText := cell.(string)
		switch categorical := len(f.Categories) > 0; {
		case !present:
			return nil, fmt.Errorf("the feature %q is absent; send null if its value is missing", f.Name)
		case cell == nil:
			row[i] = math.NaN()
		case categorical && isText:
			row[i] = p.model.Category(i, text)
		case categorical:
			return nil, fmt.Errorf("the feature %q must be a string", f.Name)
		case isNumber:
			row[i] = number
		default:
			return nil, fmt.Errorf("the feature %q must be a number", f.Name)
		}
	}
	return row, nil
}
