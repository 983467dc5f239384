package memory

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestTheLowestLimitAboveTheProcessHolds(t *testing.T) {
	const v2, v1 = "sys/fs/cgroup/", "sys/fs/cgroup/memory/"
	for want, files := range map[float64]map[string]string{
		1000: {
			"proc/self/cgroup": "0::/jobs/a:b/step\n", v2 + "jobs/a:b/step/memory.max": "max\n", v2 + "jobs/a:b/memory.max": "3000\n",
			v2 + "jobs/memory.max": "1000\n", v2 + "other/memory.max": "5\n",
		},
		2000: {
			"proc/self/cgroup": "5:cpu:/other\n4:blkio,memory:/jobs/step\n0::/\n", v1 + "jobs/step/memory.limit_in_bytes": "9223372036854771712\n",
			v1 + "jobs/memory.limit_in_bytes": "2000\n", v1 + "other/memory.limit_in_bytes": "5\n",
		},
		3000:        {"proc/self/cgroup": "4:memory:/docker/1234\n", v1 + "memory.limit_in_bytes": "3000\n"}, // a container sees its group as the top
		4000:        {v2 + "memory.max": "4000\n"},
		math.Inf(1): {"proc/self/cgroup": "0::/../..\n"},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root); got != want {
			t.Errorf("the limit is %v, want %v", got, want)
		}
	}
}
