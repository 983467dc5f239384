package sparsemodel_test

import (
	"bytes"
	"testing"

	"github.com/golearnelm/elm/sparsemodel"
)

func TestAModelOfVersion2StillAppliesOffsets(t *testing.T) {
	saved := must(sparsemodel.Load("../testdata/models/v2-calendar.elm"))
	var file bytes.Buffer
	must(saved.WriteTo(&file))
	for _, m := range []*sparsemodel.Model{saved, must(sparsemodel.Read(&file))} {
		row := must(m.Row(map[string]string{"stations": "1", "when": "2024-01-31T12:00:00+06:00", "level": ""}))
		if row[1] != 45322.25 {
			t.Errorf("noon at +06:00 is day %v, want 45322.25", row[1])
		}
	}
}
