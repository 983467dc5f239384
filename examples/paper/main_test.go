package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/bench/experiment/reporttest"
	"github.com/golearnelm/elm/dataset"
)

// directory returns a new directory with the given files.
func directory(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// part returns the header of a file in testdata, and every nth row from first.
func part(t *testing.T, name string, n, first int) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(string(text)))
	kept := lines[:1:1]
	for i := 1 + first; i < len(lines); i += n {
		kept = append(kept, lines[i])
	}
	return strings.Join(kept, "")
}

// sets returns a -data directory. Its reference figures are made up: wide enough
// to be met on iris, and out of reach on satimage.
func sets(t *testing.T) string {
	t.Helper()
	const reference = "dataset elm_c gr_c lambda1 ref_gr_acc ref_gr_sd ref_neurons svm_acc\n" +
		"iris 1000 50 0.0001 95 5 60 93\n" +
		"satimage 100 10 0.163 20 0 60 91\n"
	return directory(t, map[string]string{
		"reference.tsv":      strings.ReplaceAll(reference, " ", "\t"),
		"iris.train.csv":     part(t, "iris.csv", 2, 0),
		"iris.test.csv":      part(t, "iris.csv", 2, 1),
		"satimage.train.csv": part(t, "satimage.train.csv", 4, 0),
		"satimage.test.csv":  part(t, "satimage.test.csv", 4, 0),
	})
}

func TestClassification(t *testing.T) {
	r := reporttest.Run(t, run, "-data", sets(t), "-seeds", "2", "-neurons", "60")

	for title, rows := range map[string]map[string]float64{
		"Tables 3 and 4": {"satimage | ELM": 90.35, "satimage | GR-ELM": 90.26, "iris | GR-ELM": 94.53},
		"Tables 7 to 10": {"satimage | DGR-ELM ×1": 90.29, "satimage | DGR-ELM ×4": 89.46},
	} {
		for row, paper := range rows {
			r.Section(title).Between(row, 4, 80, 100)
			r.Section(title).Between(row, 6, paper, paper)
		}
	}
	r.Section("Tables 5 and 6").Between("satimage | 100 | 10 | 0.163", 0, 1, 60)

	reference := r.Section("GR-ELM against")
	reference.Contains("| met |\n| satimage |")
	reference.Contains("| **missed** |")

	shards := r.Section("DGR-ELM against")
	whole := shards.Row("satimage")[0]
	for _, column := range []int{1, 3, 5, 7} {
		shards.Between("satimage", column, whole-2, whole+2)
	}
	if strings.Contains(shards.Text, "iris") {
		t.Errorf("iris is too small for the section\n%s", shards.Text)
	}

	r.Section("Consensus").Between("satimage", 2, -1e-5, 0.01)
	r.Section("Default").Between("**Mean**", 0, 85, 100)
	r.Section("Default").Between("**Mean**", 3, 92, 92)
	r.Section("A neuron budget").Between("satimage", 2, 1, neuronBudget)
	r.Section("Calibration").Between("satimage", 0, 0, 0.1)
}

func TestNamedSetsJoinEverySection(t *testing.T) {
	r := reporttest.Run(t, run, "-data", sets(t), "-seeds", "1", "-neurons", "20", "-sets", "iris", "-sections", "calibration")
	r.Section("Calibration").Between("iris", 0, 0, 0.3)
	r.Contains("| none |")
}

func TestRegression(t *testing.T) {
	// The earthquakes' magnitudes, whose deviation is 0.4, stand in for each set.
	quakes := part(t, "quakes.csv", 1, 0)
	dir := directory(t, map[string]string{"concrete.csv": quakes, "airfoil.csv": quakes, "abalone.csv": quakes})
	r := reporttest.Run(t, run, "-regression", dir, "-seeds", "1", "-neurons", "30")
	r.Section("Regression").Between("airfoil", 0, 0.1, 0.25)
	outliers := r.Section("Outliers")
	outliers.Between("squared", 0, 0.6, 1.2)
	outliers.Between("absolute", 1, 0, 0.5)
	outliers.Between("reweighted", 1, 0, 0.75)
}

func TestBadArguments(t *testing.T) {
	dir := sets(t)
	reporttest.Fails(t, run, "give -data")
	reporttest.Fails(t, run, "-seeds", "-data", dir, "-seeds", "0")
	reporttest.Fails(t, run, "reference.tsv", "-data", t.TempDir())
	reporttest.Fails(t, run, `"usps"`, "-data", dir, "-sets", "usps")
	reporttest.Fails(t, run, `"table3"`, "-data", dir, "-sections", "table3")
	reporttest.Fails(t, run, "needs -regression", "-data", dir, "-sections", "outliers")
	reporttest.Fails(t, run, "concrete.csv", "-regression", dir)
}

func TestPublishedCoversEverySetAndMethod(t *testing.T) {
	published, err := readPublished()
	if err != nil {
		t.Fatal(err)
	}
	count := map[string]int{}
	for key := range published {
		count[key.method]++
	}
	for _, m := range []method{paperELM, paperGRELM, paperDGRELM(1), paperDGRELM(2), paperDGRELM(4)} {
		if count[m.name] != paperSets {
			t.Errorf("%s has figures for %d sets, want %d", m.name, count[m.name], paperSets)
		}
	}
}

func TestCalibrationError(t *testing.T) {
	// The last bin has probabilities that sum to 1.95 and two hits, and the
	// seventh has 1.27 and one.
	p := mat.NewDense(4, 2, []float64{1, 0, 0.05, 0.95, 0.65, 0.35, 0.38, 0.62})
	got := calibrationError(p, []string{"a", "b"}, []string{"a", "b", "a", "a"})
	if want := (0.05 + 0.27) / 4; math.Abs(got-want) > 1e-12 {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestSortedByClass(t *testing.T) {
	g, err := dataset.Read(strings.NewReader("x,y\n1,b\n2,a\n3,b\n4,a\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(labels(sortedByClass(g)), ""); got != "aabb" {
		t.Errorf("got the classes %s, want aabb", got)
	}
}
