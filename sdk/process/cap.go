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
	self := &psutil.Process{Pid: int32(os.Getpid())}
	limits, _ := self.Rlimit() // only Linux has them
	for _, limit := range limits {
		if limit.Resource != psutil.RLIMIT_AS || limit.Soft > math.MaxInt64 {
			continue
		}
		// The runtime has reserved over a gigabyte already, and large blocks leave gaps in the rest.
		if held, err := self.MemoryInfo(); err == nil && held.VMS < limit.Soft {
			debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64(limit.Soft-held.VMS)/2))
		}
	}
}
