package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASmallSeriesIsContinuedAndDrawnOverTime(t *testing.T) {
	quarters := func(first, n int) string {
		return file(t, lines("quarter,y", n, func(i int) string {
			i += first
			return fmt.Sprintf("%d Q%d,%.2f", 2010+i/4, 1+i%4, 100.5+5*float64(i)+8*float64(i%4)+float64(i*i%7)/4)
		}))
	}
	model, plot := filepath.Join(t.TempDir(), "model.elm"), filepath.Join(t.TempDir(), "plot.svg")
	succeed(t, "train", quarters(0, 32), "--neurons 32 --out", model)
	succeed(t, "eval", model, quarters(32, 8), "--plot", plot)
	svg, err := os.ReadFile(plot)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"y over time", ">actual<", ">predicted<", ">2019-01<", "R² 0.9"} {
		if !strings.Contains(string(svg), text) {
			t.Errorf("the plot lacks %q", text)
		}
	}
}
