package main

import (
	"context"
	"fmt"

	"github.com/sjwhitworth/golearn/base"
	"github.com/spf13/cobra"

	"github.com/golearnelm/elm/cmd/elm/internal/heap"
	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/memory"
)

// The growth of the heap, in percent, after which the collector runs. Only a fit of few rows,
// under no limit of the user's, keeps the default of 100.
const (
	usualGrowth = 25
	// Many rows must not take twice their size. Numbers cost a collection next to nothing, but it must visit each text.
	growthOfNumbers, growthOfTexts = 5, 10
)

// manyBytes is the size of a file's rows from which memory counts for more than a few milliseconds.
const manyBytes = 8 << 20

// paceCommand sets the collector's pace for a command, before it reads anything.
func paceCommand(cmd *cobra.Command) {
	fits := cmd.Name() == "train" || cmd.Name() == "cv"
	if !fits || cmd.Flags().Changed("stream") || cmd.Flags().Changed("max-memory") {
		heap.Pace(usualGrowth)
	}
}

// paceManyRows sets the collector's pace for a fit of many rows.
func paceManyRows(f *dataset.File, s dataset.Summary) {
	const cellBytes = 8
	if cells := cellBytes * float64(s.Rows) * float64(len(s.Columns)); float64(f.Memory()) > 2*cells {
		heap.Pace(growthOfTexts)
	} else {
		heap.Pace(growthOfNumbers)
	}
}

// readRows returns the grid of a file, unless it and the fit together would be past --max-memory.
// Many rows are judged by their first batch, before the others are read.
func readRows(ctx context.Context, e golearnelm.Estimator, f *dataset.File, s dataset.Summary) (base.FixedDataGrid, error) {
	if f.Memory() < min(manyBytes, maxMemoryOf(e)) {
		g, err := f.Compact(ctx)
		if err != nil {
			return nil, err
		}
		return g, checkPlan(ctx, e, f, s, g)
	}
	paceManyRows(f, s)
	for first, err := range f.CompactBatches(ctx) {
		if err == nil {
			err = checkPlan(ctx, e, f, s, first)
		}
		if err != nil {
			return nil, err
		}
		break
	}
	return f.Compact(ctx)
}

func maxMemoryOf(e golearnelm.Estimator) int64 { return setting{field: "MaxMemory"}.in(e).Int() }

// checkPlan refuses to fit a file if its rows, of which some are given, and the fit together would
// be past --max-memory. If none are given they are streamed, and do not count.
func checkPlan(ctx context.Context, e golearnelm.Estimator, f *dataset.File, s dataset.Summary, some base.FixedDataGrid) error {
	rows := s.Rows - s.Unlabelled
	like, what, data := golearnelm.FromStream(f.CompactBatches(ctx)), fmt.Sprintf("a fit of %s", count(rows, "row")), 0.0
	if some != nil {
		like, data = golearnelm.FromGrid(some), float64(f.Memory())
		what += fmt.Sprintf(", with their own %s,", memory.Size(data))
	}
	plan, err := golearnelm.PlanMemory(e, like, rows)
	if err != nil {
		return err
	}
	limit := maxMemoryOf(e)
	need := data + float64(plan)
	if memory.Fits(need, limit) {
		return nil
	}
	remedy := advice.Errorf("use fewer rows")
	streamed, errStream := golearnelm.PlanMemory(e, golearnelm.FromStream(f.CompactBatches(ctx)), rows)
	halved, err := golearnelm.PlanMemory(e, like, rows/2)
	if err != nil {
		return err
	}
	switch tall := data/2+float64(plan-halved) > need/4; { // most of the need comes with the rows
	case errStream == nil && (memory.Fits(float64(streamed), limit) || tall && float64(streamed) < need/2):
		remedy = advice.Errorf("use elm train --stream")
	case !tall && setting{field: "Neurons"}.in(e).IsValid():
		remedy = advice.Errorf("use fewer %v", advice.Setting("Neurons"))
	}
	return memory.Check(what, need, limit, advice.Errorf("%w, or raise %v", remedy, advice.Setting("MaxMemory")), remedy)
}
