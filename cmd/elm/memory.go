package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"runtime/debug"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/memory"
)

// limitHeap has the collector work harder as the heap nears what the system allows, unless
// GOMEMLIMIT has set a lower limit.
func limitHeap() {
	const share = 0.7 // the rest is for free space that is in pieces, and for a sudden large array
	limit := int64(min(share*memory.Ceiling(), math.MaxInt64/2))
	debug.SetMemoryLimit(min(limit, debug.SetMemoryLimit(-1)))
}

// paceCollector has the collector run early in a fit of many bytes of rows, unless GOGC is set. Its
// arrays have no pointers, so that costs little, and by default the heap would grow to twice their size.
func paceCollector(data float64) {
	const many, percent = 16 << 20, 20
	if data >= many && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// checkPlan refuses to fit a file, before its rows are read, if they and the fit together
// would be past --max-memory. A stream's rows do not count.
func checkPlan(ctx context.Context, e golearnelm.Estimator, f *dataset.File, s dataset.Summary, stream bool) error {
	rows := s.Rows - s.Unlabelled
	like, what, data := golearnelm.FromStream(f.CompactBatches(ctx)), fmt.Sprintf("a fit of %s", count(rows, "row")), 0.0
	if !stream {
		for g, err := range f.CompactBatches(ctx) {
			if err != nil {
				return err
			}
			like = golearnelm.FromGrid(g)
			break
		}
		data = float64(f.Memory())
		paceCollector(data)
		what += fmt.Sprintf(", with their own %s,", memory.Size(data))
	}
	plan, err := golearnelm.PlanMemory(e, like, rows)
	if err != nil {
		return err
	}
	limit := setting{field: "MaxMemory"}.in(e).Int()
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
