package main

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
)

// saved fits an estimator to the text of a CSV file, and returns its model's path.
func saved(t testing.TB, e golearnelm.Estimator, csv string) string {
	t.Helper()
	data, err := dataset.Read(strings.NewReader(csv))
	if err != nil {
		t.Fatal(err)
	}
	if err := e.Fit(data); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "model.elm")
	if err := e.Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

// fruitHandler serves a model that needs both a number and a category.
func fruitHandler(t testing.TB) http.Handler {
	t.Helper()
	const rows = "5,red,cherry\n7,red,cherry\n150,red,apple\n170,red,apple\n5,green,grape\n7,green,grape\n"
	server, err := newServer(saved(t, golearnelm.NewELM(), "grams,colour,fruit\n"+strings.Repeat(rows, 5)))
	if err != nil {
		t.Fatal(err)
	}
	return server.Handler
}

func TestRequests(t *testing.T) {
	server := httptest.NewServer(fruitHandler(t))
	defer server.Close()
	for name, c := range map[string]struct {
		method, body string
		status       int
		words        string
	}{
		"cherry":         {"POST", `{"grams": 6, "colour": "red"}`, 200, `"label":"cherry"`},
		"grape":          {"POST", `{"colour": "green", "grams": 6}`, 200, `"label":"grape"`},
		"missing value":  {"POST", `{"grams": 160, "colour": null}`, 200, `"label":"apple"`},
		"new category":   {"POST", `{"grams": 160, "colour": "gold"}`, 200, `"unseen":["colour"]`},
		"absent feature": {"POST", `{"grams": 6}`, 400, `"colour" is absent`},
		"not a number":   {"POST", `{"grams": "six", "colour": "red"}`, 400, `"grams": "six" is not a number`},
		"not a category": {"POST", `{"grams": 6, "colour": []}`, 400, `"colour": the value is a list`},
		"not an object":  {"POST", `[6, "red"]`, 400, "JSON object"},
		"too large":      {"POST", strings.Repeat(" ", maxBody+1), 413, "bytes"},
		"wrong method":   {"GET", "", 405, "Not Allowed"},
	} {
		t.Run(name, func(t *testing.T) {
			request, err := http.NewRequestWithContext(t.Context(), c.method, server.URL+"/predict", strings.NewReader(c.body))
			if err != nil {
				t.Fatal(err)
			}
			response, err := server.Client().Do(request)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			if err != nil || response.StatusCode != c.status || !strings.Contains(string(body), c.words) {
				t.Errorf("got %d %q, %v; want %d with %q", response.StatusCode, body, err, c.status, c.words)
			}
		})
	}
}

func TestTheEmbeddedModel(t *testing.T) {
	server, err := newServer("")
	if err != nil {
		t.Fatal(err)
	}
	for body, want := range map[string]string{
		`{"sepal_length": 6.3, "sepal_width": 3.3, "petal_length": 6, "petal_width": 2.5}`:  `"label":"virginica"`,
		`{"sepal_length": 5, "sepal_width": null, "petal_length": 1.4, "petal_width": 0.2}`: `"label":"setosa"`,
		`{"petal_lenght": 1.4}`: "unknown field",
	} {
		w := httptest.NewRecorder()
		server.Handler.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/predict", strings.NewReader(body)))
		if !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: got %d %q", body, w.Code, w.Body)
		}
	}
}

func TestUnusableModels(t *testing.T) {
	for path, words := range map[string]string{
		filepath.Join(t.TempDir(), "none.elm"):                               "serve/train",
		saved(t, golearnelm.NewELMRegressor(), "x,y\n1,1.5\n2,2.5\n3,3.5\n"): "regressor",
	} {
		if _, err := newServer(path); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got error %v, want one with %q", err, words)
		}
	}
}

// Any body is either refused, or answered with probabilities that sum to 1 and
// agree with the label.
func FuzzPredict(f *testing.F) {
	for _, seed := range []string{
		`{"grams": 6, "colour": "red"}`, `{"grams": -1.7e308, "colour": null}`, `{"grams": 1e999}`, `null`, `{`,
	} {
		f.Add(seed)
	}
	handler := fruitHandler(f)
	f.Fuzz(func(t *testing.T, body string) {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/predict", strings.NewReader(body)))
		if w.Code == http.StatusBadRequest || w.Code == http.StatusRequestEntityTooLarge {
			return
		}
		var a answer
		if err := json.Unmarshal(w.Body.Bytes(), &a); err != nil {
			t.Fatalf("got %d %q: %v", w.Code, w.Body, err)
		}
		var sum, largest float64
		for _, p := range a.Probabilities {
			sum, largest = sum+p, max(largest, p)
		}
		if math.Abs(sum-1) > 1e-12 || a.Probabilities[a.Label] != largest {
			t.Errorf("got %+v", a)
		}
	})
}
