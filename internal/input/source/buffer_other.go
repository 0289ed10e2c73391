//go:build !linux

package source

// newBuffer allocates a buffer to read a file into. Only the version for Linux does more, and asks for huge pages.
func newBuffer(size int) []byte { return make([]byte, size) }
