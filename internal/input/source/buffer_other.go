//go:build !linux

package source

func newBuffer(size int) []byte { return make([]byte, size) }
