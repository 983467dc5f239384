package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestDrift(t *testing.T) {
	parcels := func(grams float64) string {
		return file(t, lines("size,weight,price", 200, func(i int) string {
			return fmt.Sprintf("%c,%g,%d.5", 'a'+i%3, grams*float64(i), i+i%3)
		}))
	}
	model := train(t, parcels(1), "--model elm")
	checkKeys(t, object(t, "drift", model, parcels(1), "--check"), map[string]string{"rows": "200", "drifted": "false"})

	r := object(t, "drift", model, parcels(1000))
	columns := r["columns"].([]any)
	checkKeys(t, columns[0].(map[string]any), map[string]string{"name": "weight", "drifted": "true", "causes": "[distribution]"})
	checkKeys(t, columns[1].(map[string]any), map[string]string{"name": "size", "drifted": "false"})
	if o := elm(t, "drift", model, parcels(1000), "--check"); o.code != exitDrift || !strings.Contains(o.err, `drift in "weight" and the predictions`) || !strings.Contains(o.out, "impact") {
		t.Errorf("got %+v", o)
	}
	refuse(t, exitFailure, "train it anew", "drift", "../../testdata/models/v1-iris.elm", iris)
}

func TestInspectTellsTheOrigin(t *testing.T) {
	const flags = "--model grelm"
	model := train(t, loans+".csv", flags)
	origin := object(t, "inspect", model)["origin"].(map[string]any)
	checkKeys(t, origin, map[string]string{"rows": "150", "version": "(devel)"})
	if text := succeed(t, "inspect", model).out; !strings.Contains(text, origin["checksum"].(string)) || !strings.Contains(text, "held-out rows") {
		t.Errorf("got %s", text)
	}
	checkKeys(t, object(t, "inspect", train(t, loans+".parquet", flags))["origin"].(map[string]any), map[string]string{"checksum": origin["checksum"].(string)})
}
