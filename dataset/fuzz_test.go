package dataset_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/dataset"
)

// checkAnyInput requires that a file either is refused or gives the grid that
// its summary describes, and that no message has control codes. It returns the
// grid, or nil.
func checkAnyInput(t *testing.T, text string, opts ...dataset.Option) *base.DenseInstances {
	t.Helper()
	f, err := dataset.OpenReader(t.Context(), strings.NewReader(text), opts...)
	if err != nil {
		checkPrintable(t, err.Error())
		return nil
	}
	defer f.Close()
	summary := f.Summary()
	checkPrintable(t, strings.Join(summary.Notices, " "))
	if len(summary.Columns) > 500 {
		return nil // The checks below take quadratic time.
	}
	grid, err := f.Grid(t.Context())
	if err != nil {
		t.Fatalf("the file was opened, but not read: %v", err)
	}
	if _, rows := grid.Size(); rows != summary.Rows && rows != summary.Rows-summary.Unlabelled {
		t.Errorf("%d rows, but the summary is %+v", rows, summary)
	}
	checkReadAgrees(t, grid, text, opts...)
	names := map[string]bool{}
	for _, a := range grid.AllAttributes() {
		if names[a.GetName()] {
			t.Errorf("two columns are called %q", a.GetName())
		}
		names[a.GetName()] = true
	}
	if shown := show(grid); strings.Contains(shown, "+Inf") && !strings.Contains(text, "+Inf") {
		t.Errorf("an infinite value in %s", shown)
	}
	return grid
}

func checkPrintable(t *testing.T, message string) {
	t.Helper()
	if strings.ContainsFunc(message, unicode.IsControl) {
		t.Errorf("control codes in %q", message)
	}
}

func fuzzFormat(f *testing.F, format dataset.Option, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkAnyInput(t, text, format) })
}

func FuzzCSV(f *testing.F) {
	fuzzFormat(f, dataset.Format("csv"), cleanCSV, "T\n\na;b\n1,5;\"x\"\"\"\n2 kg;31.01.2024\nTotal;\n", "# a b c\n1 2 3 4\n", "sep=|\n,a|b\n(1)|$2")
}

func FuzzARFF(f *testing.F) {
	fuzzFormat(f, dataset.Format("arff"), fullARFF, keel, arffHead+"{0 1, 2 yes}, {2}\n")
}

func FuzzLIBSVM(f *testing.F) {
	fuzzFormat(f, dataset.Indexes(99), "+1 1:0.5 3:2\n-1 qid:2 0:1 # c\n2:1\n", "1,4 1:1\n 2:1\n0 1:2\n")
}

func FuzzLabels(f *testing.F) {
	fuzzFormat(f, dataset.Task("multilabel"), "a,b,c\n5,1,no\n6,0,yes\n", "@relation 'x: -C -2'\n@attribute a real\n@attribute b {0,1}\n@attribute c {0,1}\n@data\n{1 1}\n")
}

func FuzzDetection(f *testing.F) {
	fuzzFormat(f, nil, cleanCSV, keel, "1 1:1\n", gzipped(cleanCSV), "\xff\xfea\x00,\x00b\x00\n\x001\x00,\x002\x00")
}

func FuzzForModel(f *testing.F) {
	f.Add(cleanCSV, cleanRows)
	f.Add("1,a,2\n3,b,4\n", "1,2,\n")
	f.Add(keel, "1 1:1\n")
	f.Add("1 0:1 2:1\n", arffHead+"1,u,no\n")
	f.Fuzz(func(t *testing.T, training, text string) {
		if grid := checkAnyInput(t, training, dataset.Indexes(9)); grid != nil {
			checkAnyInput(t, text, dataset.Indexes(9), dataset.ForModel(schemaOf(grid)))
			checkAnyInput(t, text, dataset.Indexes(9), dataset.ForModel(schemaOf(grid)), dataset.KeepGoing())
		}
	})
}

func FuzzDateFormat(f *testing.F) {
	f.Add("yyyy-MM-dd'T'HH:mm:ss.SSSZ", "2024-01-31T10:00:00.5+0100")
	f.Fuzz(func(t *testing.T, pattern, cell string) {
		checkAnyInput(t, column(cell), dataset.DateFormat(pattern))
	})
}
