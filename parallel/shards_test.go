package parallel_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/golearnelm/elm/parallel"
)

func TestShardSharesEveryClassEvenly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		shards, seed := 1+random.IntN(9), int64(random.Uint64())
		first, all, class := random.IntN(50), make([]int, shards), make([]int, shards)
		for place := range first + random.IntN(50) {
			shard := parallel.Shard(place, shards, seed)
			if all[shard]++; place >= first {
				class[shard]++
			}
		}
		if slices.Max(all)-slices.Min(all) > 1 || slices.Max(class)-slices.Min(class) > 2 {
			t.Fatalf("the shards have %v rows, and %v of the last class", all, class)
		}
	}
}

// Taking the shards in turn would give one shard all the rows that recur with its period.
func TestShardBreaksPeriodsAndFollowsTheSeed(t *testing.T) {
	counts, moved := make([]int, 4), 0
	for place := 0; place < 4000; place += 4 {
		counts[parallel.Shard(place, 4, 1)]++
		if parallel.Shard(place, 4, 1) != parallel.Shard(place, 4, 2) {
			moved++
		}
	}
	if slices.Min(counts) < 200 || moved < 700 {
		t.Errorf("every fourth row gives the shards %v, and another seed moves %d", counts, moved)
	}
	if parallel.Shard(5, 0, 1) != 0 || parallel.Shard(5, -3, 1) != 0 {
		t.Error("fewer than one shard do not count as one")
	}
}
