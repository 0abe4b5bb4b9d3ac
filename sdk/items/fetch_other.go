//go:build !linux

package items

// fetch leaves rows to be read as they are used.
func (*File) fetch([]int32) {}
