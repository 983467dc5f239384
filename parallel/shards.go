package parallel

// Shard returns the shard, from 0 to shards-1, for the row at the given place
// when all rows are listed class by class. Each run of as many places as there
// are shards goes to all of them, starting at one that depends on the seed. So
// the shards have nearly equal numbers of rows, in all and of each class,
// whatever the order of the data, and a stream can be split as it passes.
//
// Fewer than one shard count as one.
func Shard(place, shards int, seed int64) int {
	n, p := uint64(max(shards, 1)), uint64(place)
	// The finaliser of SplitMix64, on the seed and the run's number; see Steele, Lea
	// and Flood, "Fast splittable pseudorandom number generators".
	h := uint64(seed)*0xd1342543de82ef95 + (p/n+1)*0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return int((p%n + (h^h>>31)%n) % n)
}
