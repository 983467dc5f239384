package memory

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// cgroupLimit returns the lowest memory limit of the process's control group and of those
// above it, in version 1 or 2, as a file system shows them.
func cgroupLimit(root fs.FS) float64 {
	limit := math.Inf(1)
	climb := func(mount, group, file string) {
		for group = path.Clean("/" + group); ; group = path.Dir(group) {
			if bytes, ok := field(root, path.Join(mount, group, file), 0); ok {
				limit = min(limit, bytes)
			}
			if group == "/" {
				return
			}
		}
	}
	var first, second string                         // the process's group in each version
	text, _ := fs.ReadFile(root, "proc/self/cgroup") // without it, only the topmost group is known
	for line := range strings.SplitSeq(string(text), "\n") {
		_, rest, _ := strings.Cut(line, ":")
		controllers, group, found := strings.Cut(rest, ":")
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			first = group
		} else if found && controllers == "" {
			second = group
		}
	}
	climb("sys/fs/cgroup/memory", first, "memory.limit_in_bytes")
	climb("sys/fs/cgroup", second, "memory.max")
	return limit
}

// field returns one of the numbers in a file, counted from 0.
func field(root fs.FS, name string, k int) (float64, bool) {
	text, _ := fs.ReadFile(root, name) // without the file there are no fields
	fields := strings.Fields(string(text))
	if k >= len(fields) {
		return 0, false
	}
	v, err := strconv.ParseFloat(fields[k], 64)
	return v, err == nil
}
