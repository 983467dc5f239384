// Server classifies rows over HTTP with a saved model. Of this module it imports
// only sparsemodel, so it carries neither golearn nor the solvers.
//
// From the repository's root:
//
//	go run ./examples/serve/train
//	go run ./examples/serve/server [-model FILE] [-addr HOST:PORT]
//	curl 127.0.0.1:8080/predict -d '{"sepal_length": 6.3, "sepal_width": 3.3, "petal_length": 6, "petal_width": 2.5}'
//
// A request is a JSON object with a number or a category for each feature, or null
// for a missing value. The answer has the label and each class's probability.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/golearnelm/elm/sparsemodel"
)

func main() {
	path := flag.String("model", "model.elm", "model `file` of a classifier")
	addr := flag.String("addr", "127.0.0.1:8080", "`address` to listen on")
	flag.Parse()

	server, err := newServer(*path)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("serving %s at http://%s/predict", *path, listener.Addr())
	log.Fatal(server.Serve(listener))
}

// newServer returns a server for the model in a file.
func newServer(path string) (*http.Server, error) {
	model, err := sparsemodel.Load(path)
	if err != nil {
		return nil, fmt.Errorf("%w (go run ./examples/serve/train writes a model)", err)
	}
	if len(model.Classes()) == 0 {
		return nil, fmt.Errorf("%s holds a regressor, not a classifier", path)
	}
	mux := http.NewServeMux()
	mux.Handle("POST /predict", &predictor{model, model.Features(), model.Classes()})
	return &http.Server{
		Handler:        mux,
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   10 * time.Second,
		MaxHeaderBytes: 16 << 10,
	}, nil
}
