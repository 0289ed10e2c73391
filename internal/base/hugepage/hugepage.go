// Package hugepage allocates large blocks of memory that are quick to fill.
package hugepage

// Allocate returns zeroed memory, and asks the system to back it with huge pages. With small ones, page faults are most of
// the cost of filling it.
func Allocate(size int) []byte {
	memory := make([]byte, size)
	advise(memory)
	return memory
}
