//go:build cgo

package main

import "testing"

func TestGolearnClassifiersLearn(t *testing.T) {
	defer func(rows int) { rivalRows = rows }(rivalRows)
	rivalRows = 250
	r := quickly(t, "golearn")
	for _, name := range []string{"default ELM", "default GR-ELM", "random forest", "KNN"} {
		r.Between("satimage | "+name, 0, 70, 95)
	}
}
