package hugepage

import "syscall"

// advise asks Linux for huge pages.
func advise(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // It is only advice.
}
