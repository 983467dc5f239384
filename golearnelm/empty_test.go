package golearnelm_test

import (
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"github.com/sjwhitworth/golearn/base"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/golearnelm"
)

// testNoRowsByAnyWayIn has data that is empty, or as good as empty.
func testNoRowsByAnyWayIn(t *testing.T, k kind) {
	f := k.sample(20, 1)
	full := f.grid()
	m := fit(t, k.new(fixed), full).Model()
	for name, g := range map[string]base.FixedDataGrid{
		"no rows": f.slice(0, 0).grid(), "only numbers": f.without("colour").slice(0, 0).grid(), "never extended": base.NewStructuralCopy(full),
		"a view": base.NewInstancesViewFromVisible(full, []int{}, full.AllAttributes()), "no columns": base.NewDenseInstances(),
		"no weight": append(f.clone(), column{name: "(weight)", numbers: make([]float64, 20)}).grid(),
	} {
		t.Run(name, func(t *testing.T) {
			stream := golearnelm.FromStream(func(yield func(base.FixedDataGrid, error) bool) {
				if yield(g, nil) {
					yield(g, nil)
				}
			})
			_, errValidation := golearnelm.CrossValidate(t.Context(), k.new(), g, 2, 1)
			_, errEvaluation := golearnelm.Evaluate(m, g)
			_, errImportance := golearnelm.PermutationImportance(t.Context(), m, g, 1)
			errs := []error{
				k.new().Fit(g), k.new().FitContext(t.Context(), stream), k.new(fields{"TimeColumn": "a"}).Fit(g), k.new(fields{"GroupColumn": "a"}).Fit(g),
				errValidation, errEvaluation, errImportance,
			}
			if slices.Contains(errs, nil) {
				t.Errorf("got %v, want only errors", errs)
			}
			_, _ = golearnelm.PlanMemory(k.new(), golearnelm.FromGrid(g), 0) // only a panic would be wrong
		})
	}
	for _, x := range []mat.Matrix{&mat.Dense{}, sparse.NewCSR(0, 200, []int{0}, nil, nil)} {
		wantError(t, k.new().FitContext(t.Context(), golearnelm.FromLabels(x, nil)), "golearnelm: ")
		wantError(t, k.new().FitContext(t.Context(), golearnelm.FromMatrix(x, &mat.Dense{})), "golearnelm: ")
	}
	wantError(t, k.new().FitContext(t.Context(), golearnelm.FromStream(func(func(base.FixedDataGrid, error) bool) {})), "no rows")
}
