package dataset_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/evaluation"
	"github.com/sjwhitworth/golearn/meta"
	"github.com/sjwhitworth/golearn/trees"

	"github.com/golearnelm/elm/dataset"
)

func writeFile(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func manyRows(n int) string {
	return "id,x,c,y\n" + repeat(n, func(i int) string { return fmt.Sprintf("P%d,%d.5,%c,%d", i, i, 'a'+i*3/n, i%2) })
}

func TestBatchesEqualTheGrid(t *testing.T) {
	f := open(t, manyRows(20_000))
	grid, err := f.Grid(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	names, want, _ := strings.Cut(show(grid), " | ")
	checkReadAgrees(t, grid, manyRows(20_000))
	for _, err := range f.Batches(t.Context()) {
		if err == nil {
			break // An abandoned loop must not affect the next.
		}
	}
	var got []string
	for batch, err := range f.Batches(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		if base.CheckCompatible(batch, grid) == nil {
			t.Error("a batch has other attributes than the grid")
		}
		got = append(got, strings.TrimPrefix(show(batch), names+" | "))
	}
	if len(got) != 3 || strings.Join(got, " | ") != want {
		t.Errorf("got %d batches, want 3 with the grid's rows", len(got))
	}
}

func TestWideBatchesAreBoundedInBytes(t *testing.T) {
	total := 0
	for batch, err := range open(t, repeat(200, func(int) string { return "1 7000:1" })).Batches(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		columns, rows := batch.Size()
		if total += rows; columns*rows*8 > 4<<20 {
			t.Errorf("a batch has %d rows of %d columns", rows, columns)
		}
	}
	if total != 200 {
		t.Errorf("got %d rows, want 200", total)
	}
}

func TestOpenAllocatesNothingForEachRow(t *testing.T) {
	allocations := func(rows int) float64 {
		path := writeFile(t, manyRows(rows))
		return testing.AllocsPerRun(1, func() {
			f, err := dataset.Open(t.Context(), path)
			if err != nil {
				t.Fatal(err)
			}
			f.Close()
		})
	}
	if few, many := allocations(5000), allocations(50_000); many > few+1000 {
		t.Errorf("%v allocations for 5000 rows, but %v for 50,000", few, many)
	}
}

func TestStandardInput(t *testing.T) {
	stdin, err := os.Open(writeFile(t, manyRows(100_000)))
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	defer func(original *os.File) { os.Stdin = original }(os.Stdin)
	os.Stdin = stdin
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)

	grid, err := dataset.Load("-")
	if err != nil {
		t.Fatal(err)
	}
	if _, rows := grid.Size(); rows != 100_000 {
		t.Errorf("got %d rows", rows)
	}
	if _, err := dataset.Read(strings.NewReader(manyRows(100_000) + "ragged\n")); err == nil {
		t.Error("a ragged file was read")
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestUnreadableInput(t *testing.T) {
	if _, err := dataset.Load("no such.csv"); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), "no such.csv") != 1 {
		t.Errorf("absent file: %v", err)
	}
	if _, err := dataset.Load(t.TempDir()); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("folder: %v", err)
	}
	failing := io.MultiReader(strings.NewReader(cleanCSV), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := dataset.Read(failing); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("failing reader: %v", err)
	}
	if _, err := dataset.Read(nil); err == nil {
		t.Error("nil reader: no error")
	}
}

func TestChangedFile(t *testing.T) {
	for _, changed := range []string{"x,y\n1,a\n", "x,y\n1,a\n2,c\n", "x,y\n1,a\nz,b\n"} {
		path := writeFile(t, "x,y\n1,a\n2,b\n")
		f, err := dataset.Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(changed), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := f.Grid(t.Context()); err == nil || !strings.Contains(err.Error(), "changed") {
			t.Errorf("changed to %q: %v", changed, err)
		}
		f.Close()
	}
}

func TestCancelAndProgress(t *testing.T) {
	text := manyRows(50_000)
	var last, size int64
	f := open(t, text, dataset.Progress(func(done, total int64) { last, size = done, total }))
	if want := int64(len(text)); last != want || size != want {
		t.Errorf("progress ended at %d of %d, want %d", last, size, want)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var errs []error
	for _, err := range f.Batches(ctx) {
		errs = append(errs, err)
		cancel()
	}
	if len(errs) != 2 || !errors.Is(errs[1], context.Canceled) {
		t.Errorf("batches: got %v, want one batch and the cancellation", errs)
	}
	if _, err := dataset.Open(ctx, writeFile(t, text)); !errors.Is(err, context.Canceled) {
		t.Errorf("file: %v", err)
	}
	silent, w := io.Pipe()
	defer w.Close()
	if _, err := dataset.OpenReader(ctx, silent); !errors.Is(err, context.Canceled) {
		t.Errorf("silent stream: %v", err)
	}
}

func TestNumericTargetsPrintExactly(t *testing.T) {
	grid, err := open(t, "x,y\n0,1\n0,0.001\n0,0.00125\n").Grid(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := base.GetClass(grid, 1) + " " + base.GetClass(grid, 2); got != "0.00100 0.00125" {
		t.Errorf("got %s", got)
	}
}

func TestGridsWorkInGolearn(t *testing.T) {
	grid, err := open(t, "a,x,y,b,z\n"+repeat(200, func(i int) string {
		return fmt.Sprintf("%c,%d,%c,%c,%d", 'a'+i%2, i%2, 'p'+i%2, 'u'+i%2, i%2)
	}), dataset.Target("y")).Grid(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got, want := base.NewDenseCopy(grid), grid; base.GetClass(got, 1) != "q" || base.CheckCompatible(got, want) == nil {
		t.Errorf("the copy differs: %s", got.RowString(1))
	}
	folds, err := evaluation.GenerateCrossFoldValidationConfusionMatrices(grid, trees.NewID3DecisionTree(0), 3)
	if err != nil {
		t.Fatal(err)
	}
	if mean, _ := evaluation.GetCrossValidatedMetric(folds, evaluation.GetAccuracy); mean != 1 {
		t.Errorf("cross-validation: accuracy %v", mean)
	}

	bag := new(meta.BaggedModel)
	bag.AddModel(trees.NewID3DecisionTree(0))
	bag.Fit(grid)
	predictions, err := bag.Predict(grid)
	if err != nil {
		t.Fatal(err)
	}
	if matrix, err := evaluation.GetConfusionMatrix(grid, predictions); err != nil || evaluation.GetAccuracy(matrix) != 1 {
		t.Errorf("bagging: %v, %v", matrix, err)
	}
}
