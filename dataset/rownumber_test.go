package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/golearnelm/elm/dataset"
)

func TestARowNumberIsNotTakenForTheTarget(t *testing.T) {
	for name, c := range map[string]struct {
		last    func(i int) float64
		refused bool
	}{
		"from 0":    {func(i int) float64 { return float64(i) }, true},
		"with gaps": {func(i int) float64 { return float64(1001 + i + i/4) }, true},
		"a total":   {func(i int) float64 { return float64(i * i) }, false},
		"classes":   {func(i int) float64 { return float64(i % 10) }, false},
		"halves":    {func(i int) float64 { return float64(i) + 0.5 }, false},
	} {
		text := "x,kind,last\n" + repeat(40, func(i int) string { return fmt.Sprintf("%d,%c,%v\n", i%7, 'a'+i%2, c.last(i)) })
		_, err := dataset.Read(strings.NewReader(text))
		if (err != nil) != c.refused || c.refused && !strings.Contains(err.Error(), "only numbers the rows; name the target") {
			t.Errorf("%s: the error is %v", name, err)
		}
		for _, target := range []string{"kind", "last"} {
			open(t, text, dataset.Target(target))
		}
	}
}
