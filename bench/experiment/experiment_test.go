package experiment

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
)

func TestReferences(t *testing.T) {
	dir := t.TempDir()
	write := func(rows string) {
		text := "lambda1 dataset elm_c gr_c svm_acc ref_gr_acc ref_gr_sd ref_neurons\n" + rows
		if err := os.WriteFile(filepath.Join(dir, "reference.tsv"), []byte(strings.ReplaceAll(text, " ", "\t")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("0 a 0 0 0 0 0 0\n1 b 2 3 4 5 6 7\n")
	want := Reference{Name: "b", Lambda1: 1, RidgeC: 2, C: 3, SVM: 4, Accuracy: 5, Deviation: 6, Neurons: 7}
	if got, err := References(dir, []string{"b"}); err != nil || len(got) != 1 || got[0] != want {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for rows, words := range map[string]string{
		"":                  "no rows",
		"0 a 0 0 0 0 0 0\n": `no set named "b"`,
		"1 b 2 x 4 5 6 7\n": "line 2: column gr_c",
		"1 b 2\n":           "wrong number of fields",
	} {
		write(rows)
		if _, err := References(dir, []string{"b"}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: got error %v, want one with %q", rows, err, words)
		}
	}
}

func FuzzParseRecords(f *testing.F) {
	for _, seed := range []string{"a\tb\n1\t2\n", "a\tb\n1\n", "a\n\"1\n", "b\nx\n", ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		visits := 0
		err := ParseRecords(text, func(r Record) error {
			visits++
			return r.Numbers([]string{"a"}, new(float64))
		})
		if lines := bytes.Count(text, []byte("\n")); err == nil && (visits == 0 || visits > lines) {
			t.Errorf("got %d records from %d line ends", visits, lines)
		}
	})
}

func TestSplit(t *testing.T) {
	g, err := dataset.Read(strings.NewReader("x,y\n1,a\n2,b\n3,c\n4,a\n5,b\n6,c\n7,a\n"))
	if err != nil {
		t.Fatal(err)
	}
	kept, held := Split(g, 3, 2)
	for want, part := range map[string]base.FixedDataGrid{"ababa": kept, "cc": held} {
		var got string
		for i := range Rows(part) {
			got += base.GetClass(part, i)
		}
		if got != want {
			t.Errorf("got the classes %s, want %s", got, want)
		}
	}
}

func TestSample(t *testing.T) {
	s := Sample{8, 1, 4, 2}
	for name, v := range map[string][2]float64{
		"mean":             {s.Mean(), 3.75},
		"geometric mean":   {s.GeometricMean(), math.Sqrt(8)},
		"even median":      {s.Median(), 3},
		"odd median":       {s[:3].Median(), 4},
		"deviation":        {s[2:].Deviation(), math.Sqrt2},
		"deviation of one": {s[:1].Deviation(), 0},
	} {
		if !(math.Abs(v[0]-v[1]) < 1e-14) {
			t.Errorf("%s: got %g, want %g", name, v[0], v[1])
		}
	}
}

func TestTable(t *testing.T) {
	var out strings.Builder
	NewTable(&out, "Set | A | B").Row("iris | %s | %s", Digits(0.012345), Digits(12345.6))
	if want := "\n| Set | A | B |\n|---|--:|--:|\n| iris | 0.0123 | 12346 |\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
