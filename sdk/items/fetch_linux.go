package items

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fetch starts to read the rows, if a sample of them is not in memory. Left to itself, the system
// would read them one at a time, each with hundreds of neighbours that nobody wants.
func (f *File) fetch(rows []int32) {
	const sampled = 8
	for some := range slices.Chunk(rows, len(rows)/sampled+1) {
		if inMemory(f.pages(some[0])) {
			continue
		}
		_ = unix.Madvise(f.data, unix.MADV_RANDOM) // both are only advice
		for _, row := range rows {
			_ = unix.Madvise(f.pages(row), unix.MADV_WILLNEED)
		}
		return
	}
}

// pages is a row, from the start of its first page.
func (f *File) pages(row int32) []byte {
	start := int(row) * f.rowBytes()
	return f.data[start-start%os.Getpagesize() : start+f.rowBytes()]
}

// inMemory goes by the first page.
func inMemory(pages []byte) bool {
	var state byte
	_, _, failure := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&pages[0])), 1, uintptr(unsafe.Pointer(&state)))
	return failure != 0 || state&1 == 1
}
