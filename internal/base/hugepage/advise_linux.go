package hugepage

import "syscall"

// advise asks Linux to back a block of memory with huge pages, so that filling it takes fewer page faults.
func advise(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // If the kernel refuses, small pages work too.
}
