//go:build !linux

package hugepage

// advise does nothing, since only Linux takes such advice.
func advise([]byte) {}
