package source

import "syscall"

// newBuffer allocates a buffer to read a file into. For a large one it asks Linux for huge pages, since page faults
// are most of the cost of filling it. That saves 27% of the time of the benchmark "Pulumi, a dozen inputs removed"
// (docs/benchmarks.md).
func newBuffer(size int) []byte {
	const large = 8 << 20
	buffer := make([]byte, size)
	if size >= large {
		_ = syscall.Madvise(buffer, syscall.MADV_HUGEPAGE) // It is only advice.
	}
	return buffer
}
