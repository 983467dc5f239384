package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"
)

// coverageBy returns the weighted share of a file's rows that their intervals hold, for each value
// of its column "kind". Its other columns include the weight w and the target y.
func coverageBy(t *testing.T, model, data, coverage string) map[string]float64 {
	covered, total := map[string]float64{}, map[string]float64{}
	for _, record := range predict(t, model, data, "--keep kind --keep w --keep y --interval", coverage)[1:] {
		number := func(j int) float64 { return must(strconv.ParseFloat(record[j], 64)) }
		total[record[0]] += number(1)
		if number(4) <= number(2) && number(2) <= number(5) {
			covered[record[0]] += number(1)
		}
	}
	for kind := range covered {
		covered[kind] /= total[kind]
	}
	return covered
}

// noisyKinds returns rows of which the kind "noisy" has eight times the noise, and a twentieth of the weight.
func noisyKinds(t *testing.T, seed uint64, slope float64) string {
	random := rand.New(rand.NewPCG(seed, 1))
	return file(t, lines("kind,x,w,y", 2400, func(i int) string {
		x, noise := random.NormFloat64(), random.NormFloat64()
		if i%4 == 0 {
			return fmt.Sprint("noisy,", x, ",1,", slope*x+8*noise)
		}
		return fmt.Sprint("quiet,", x, ",20,", slope*x+noise)
	}))
}

func TestIntervalsHoldInEachSegment(t *testing.T) {
	data, fresh := noisyKinds(t, 1, 5), noisyKinds(t, 2, 5)
	for _, flags := range []string{"--neurons 64", "--model elm --neurons 30", "--model dgrelm --neurons 30"} {
		for kind, got := range coverageBy(t, train(t, data, "--ignore w", flags), fresh, "0.9") {
			if !(got > 0.84 && got < 0.96) {
				t.Errorf("with %s, 90%% intervals hold %.3f of the %s rows", flags, got, kind)
			}
		}
	}
}

func TestIntervalsFollowTheWeights(t *testing.T) {
	model := train(t, noisyKinds(t, 1, 5), "--ignore kind --weight-column w --neurons 64")
	if got := coverageBy(t, model, noisyKinds(t, 2, 5), "0.8")["quiet"]; !(got > 0.75 && got < 0.87) {
		t.Errorf("80%% intervals hold %.3f of the rows that have nearly all of the weight", got)
	}
}

func TestIntervalsWithoutNeurons(t *testing.T) {
	model := train(t, noisyKinds(t, 1, 0), "--ignore kind --ignore w --model grelm --neurons 20 --c 1 --lambda1 1e6")
	got := coverageBy(t, model, noisyKinds(t, 2, 0), "0.9")
	if all := 0.75*got["quiet"] + 0.25*got["noisy"]; !(all > 0.86 && all < 0.94) {
		t.Errorf("90%% intervals hold %.3f of the rows", all)
	}
}

// Most rows of the class no were sampled away, and those that are left stand for twenty each.
func TestAThresholdFollowsTheWeights(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	data := file(t, lines("x,w,y", 12000, func(i int) string {
		return fmt.Sprint(random.NormFloat64()+float64(2*(i%2)), []string{",20,no", ",1,yes"}[i%2])
	}))
	model := train(t, data, "--weight-column w --positive yes --threshold f1 --neurons 64")
	// The best F1 cuts at x = 2.0, and without the weights at 0.9.
	if got := predict(t, model, file(t, "x\n1.4\n2.7\n")); got[1][0] != "no" || got[2][0] != "yes" {
		t.Errorf("the predictions are %v", got)
	}
}

func TestAnUpdateKeepsEachSegmentsInterval(t *testing.T) {
	statistics := filepath.Join(t.TempDir(), "statistics")
	model := train(t, noisyKinds(t, 1, 5), "--ignore w --model elm --neurons 30 --statistics", statistics)
	succeed(t, "update", statistics, file(t, content(noisyKinds(t, 3, 5))+"added,0,1,0\nadded,1,1,5\n"), "--out", model)
	for kind, got := range coverageBy(t, model, noisyKinds(t, 2, 5), "0.9") {
		if !(got > 0.84 && got < 0.96) {
			t.Errorf("90%% intervals hold %.3f of the %s rows", got, kind)
		}
	}
}
