package memory

import (
	"math"
	"os"
	"syscall"
)

// Ceiling returns the most bytes that the Go runtime can get: the least of the machine's
// memory with its swap, the limits of its control groups, and the process's limits (ulimit -v and -d).
func Ceiling() float64 {
	ceiling := float64(math.MaxInt)
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) == nil {
		ceiling = min(ceiling, (float64(machine.Totalram)+float64(machine.Totalswap))*float64(machine.Unit))
	}
	root := os.DirFS("/")
	ceiling = min(ceiling, cgroupLimit(root))
	// These count all that is mapped, and the runtime reserves much that it never uses.
	for resource, statmField := range map[int]int{syscall.RLIMIT_AS: 0, syscall.RLIMIT_DATA: 5} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && float64(limit.Cur) < math.MaxInt64 {
			pages, _ := field(root, "proc/self/statm", statmField)
			others := pages*float64(os.Getpagesize()) - read("/memory/classes/total:bytes")
			ceiling = min(ceiling, float64(limit.Cur)-max(others, 0))
		}
	}
	return ceiling
}
