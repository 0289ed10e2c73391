package source

import "syscall"

// newBuffer asks for huge pages for a large buffer, since page faults are most of the cost of filling it.
func newBuffer(size int) []byte {
	const large = 8 << 20
	buffer := make([]byte, size)
	if size >= large {
		_ = syscall.Madvise(buffer, syscall.MADV_HUGEPAGE) // It is only advice.
	}
	return buffer
}
