package source

import (
	"sync"
	"syscall"
)

// newBuffer allocates a buffer to read a file into. For a large one it asks Linux for huge pages, since page faults
// are most of the cost of filling it. That saves 21% of the time of the benchmark "Pulumi, a dozen inputs removed"
// (docs/benchmarks.md).
func newBuffer(size int) []byte {
	const large = 8 << 20
	if size < large {
		return make([]byte, size)
	}

	occupyStartupMemory()
	buffer := make([]byte, size)
	_ = syscall.Madvise(buffer, syscall.MADV_HUGEPAGE) // It is only advice.
	return buffer
}

// occupyStartupMemory takes up, once and for good, the few megabytes that the program's start has used and freed.
// Otherwise the first large buffer begins there. Go then has to clear all of it, one small page at a time, whereas
// memory that is fresh from the kernel needs no clearing. That saves 18% of the time of the same benchmark.
var occupyStartupMemory = sync.OnceValue(func() []byte { return make([]byte, 4<<20) })
