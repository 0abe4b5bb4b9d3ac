//go:build !amd64 && !arm64

package kernel

// Available lists the sets that this processor can run, fastest first.
func Available() []Set { return []Set{Plain{}} }
