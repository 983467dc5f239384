// Server classifies flowers over HTTP with a model that is built into it. Of this
// module it imports only sparsemodel, so it carries neither golearn nor the solvers.
//
// From the repository's root:
//
//	go run ./examples/serve/server [-model FILE] [-addr HOST:PORT]
//	curl 127.0.0.1:8080/predict -d '{"sepal_length": 6.3, "sepal_width": 3.3, "petal_length": 6, "petal_width": 2.5}'
//
// A request is decoded into a struct, which is bound to the model when the server starts.
// The answer has the label and each class's probability.
//
// With -model, the features are not known beforehand, so a request is read as a record: a JSON
// object with a field for each, which is null if its value is missing. The answer then also
// has the fields whose category is new to the model.
package main

import (
	"bytes"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/golearnelm/elm/sparsemodel"
)

// embedded is what examples/serve/train wrote for the iris flowers.
//
//go:embed model.elm
var embedded []byte

func main() {
	path := flag.String("model", "", "a classifier's model `file`, in place of the built-in one")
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
	log.Printf("serving at http://%s/predict", listener.Addr())
	log.Fatal(server.Serve(listener))
}

// newServer returns a server for the model in a file or, without a path, the embedded one.
func newServer(path string) (*http.Server, error) {
	model, err := sparsemodel.Read(bytes.NewReader(embedded))
	if path != "" {
		model, err = sparsemodel.Load(path)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (go run ./examples/serve/train writes a model)", err)
	}
	if len(model.Classes()) == 0 {
		return nil, fmt.Errorf("%s holds a regressor, not a classifier", path)
	}
	predict := records(model)
	if path == "" {
		if predict, err = flowers(model); err != nil {
			return nil, err
		}
	}
	mux := http.NewServeMux()
	mux.Handle("POST /predict", predict)
	return &http.Server{
		Handler:        mux,
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   10 * time.Second,
		MaxHeaderBytes: 16 << 10,
	}, nil
}
