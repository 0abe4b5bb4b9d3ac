//go:build !linux

package items

// Fetch starts to read rows that are about to be used, on Linux. Here they are read as they are used.
func (*File) Fetch([]int32) {}
