//go:build !linux

package hugepage

// advise does nothing on this system. On Linux, it asks the kernel to back a block of memory with huge pages.
func advise([]byte) {}
