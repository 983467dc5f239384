package main

import (
	"fmt"
	"reflect"
	"testing"
)

func TestRowsThatTrainingSkipsAreSkippedLater(t *testing.T) {
	const header = "age,plan,bill,churn"
	row := func(i int) string { return fmt.Sprintf("%d,plan%d,%d.5,%t", 20+i, i%3, i*7%40, i%3 == 0) }
	plain := file(t, lines(header, 40, row))
	for _, notes := range []string{"-,,-,", "at signing,as billed,before tax,left us", "(years),,per month,"} {
		data := file(t, lines(header+"\n"+notes, 40, row))
		model := train(t, data, "--model elm")
		if got, want := predict(t, model, data), predict(t, model, plain); !reflect.DeepEqual(got, want) {
			t.Errorf("with the row %q the predictions are %v, want %v", notes, got, want)
		}
		refuse(t, 1, "line 2", "predict", model, file(t, header+"\nold,plan1,high,\n30,plan2,5,\n31,plan0,6,\n"))
	}
}
