package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/golearnelm/elm/internal/data/dense"
)

func TestSelectMatchesNamesAndCategories(t *testing.T) {
	data := Memory{
		Header: []Column{{Name: "colour", Categorical: true, Categories: []string{"red", "blue", "pink"}}, {Name: "code"}},
		Cells:  dense.Over([]float64{1, 7, 2, 3}, 2, 2),
	}
	read, err := Select(data, []Column{
		{Name: "code", Categorical: true, Categories: []string{"3", "7.0"}}, {Name: "colour", Categorical: true, Categories: []string{"blue", "red"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"[1 0]", "[0 NaN]"} {
		got := make([]float64, 2)
		if err := read(got, i); err != nil || fmt.Sprint(got) != want {
			t.Errorf("row %d is %v (%v), want %s", i, got, err, want)
		}
	}
	if _, err := Select(data, []Column{{Name: "size"}}); err == nil || !strings.Contains(err.Error(), `"size"`) {
		t.Errorf("a missing column gives %v", err)
	}
}
