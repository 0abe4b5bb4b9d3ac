package process

import (
	"math"
	"os"
	"runtime/debug"

	psutil "github.com/shirou/gopsutil/v4/process"
)

// HeedMemoryCap has this process collect its garbage before it reaches a cap on address space, as
// ulimit -v and some clusters set. Go's runtime knows nothing of such a cap, and dies at it.
func HeedMemoryCap() {
	// The runtime reserves this much for itself. Measuring it would give limits that vary between runs.
	const reserved = 1280 << 20
	limits, _ := (&psutil.Process{Pid: int32(os.Getpid())}).Rlimit() // only Linux has them
	for _, limit := range limits {
		if limit.Resource == psutil.RLIMIT_AS && limit.Soft <= math.MaxInt64 {
			room := max(int64(limit.Soft)-reserved, int64(limit.Soft)/4)
			debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), room/2)) // large blocks leave gaps
		}
	}
}
