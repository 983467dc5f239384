package survey

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/golearnelm/elm/parallel"
)

// Union returns the names that any rank has, in no order, and whether every rank has them
// all. A rank's names must be distinct, and have no line breaks.
func Union(ctx context.Context, group parallel.Reducer, names []string) (all []string, shared bool, err error) {
	messages, err := gather(ctx, group, []byte(strings.Join(names, "\n")))
	found, total := make(map[string]bool), 0
	for _, message := range messages {
		for line := range strings.Lines(string(message)) {
			found[strings.TrimSuffix(line, "\n")] = true
			total++
		}
	}
	return slices.Collect(maps.Keys(found)), total == len(found)*group.Size(), err
}
