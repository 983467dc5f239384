package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/bench/experiment"
)

// monotone compares the tables that -monotone names with LightGBM under the same constraints.
func (b *bench) monotone() error {
	experiment.Heading(b.w, "Monotone columns", fmt.Sprintf("Means of %d seeds. Errors are over that of LightGBM without constraints, "+
		"and the CPU time over ours without them.", b.seeds))
	out := experiment.NewTable(b.w, "Table | Columns | elm, free | elm | LightGBM, constrained | Time")
	for _, t := range b.tables {
		k := slices.IndexFunc(b.directions, func(entry string) bool { return strings.HasPrefix(entry, t.name+":") })
		if k < 0 {
			continue
		}
		columns := strings.TrimPrefix(b.directions[k], t.name+":")
		yardstick, err := b.python.trainOn(t, map[string]string{"directions": ""})
		if err != nil {
			return err
		}
		peer, err := b.python.trainOn(t, map[string]string{"directions": columns})
		if err != nil {
			return err
		}
		var frees, bounds, seconds experiment.Sample
		for seed := range b.seeds {
			flags := []string{"--seed", strconv.Itoa(seed + 1), "--model", "refined"}
			free, err := b.elm.judge(t, flags...)
			if err != nil {
				return err
			}
			bound, err := b.elm.judge(t, append(flags, directionFlags(columns)...)...)
			if err != nil {
				return err
			}
			frees.Add(free.Error / yardstick.Error)
			bounds.Add(bound.Error / yardstick.Error)
			seconds.Add(bound.Seconds / free.Seconds)
		}
		out.Row("%s | %s | %.3f | %.3f | %.3f | %.2f", t.name, columns, frees.GeometricMean(), bounds.GeometricMean(), peer.Error/yardstick.Error, seconds.GeometricMean())
	}
	return nil
}

// directionFlags returns the command's flags for columns such as "size:-age".
func directionFlags(columns string) (flags []string) {
	for column := range strings.SplitSeq(columns, ":") {
		if name, falls := strings.CutPrefix(column, "-"); falls {
			flags = append(flags, "--decreasing", name)
		} else {
			flags = append(flags, "--increasing", name)
		}
	}
	return flags
}
