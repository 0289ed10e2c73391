package command

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. It keeps a small heap from being collected constantly.
var ballast []byte

// boundGarbage collects early. Most of the heap is schema text, which holds no pointers, so a collection
// costs little; by default, garbage would double the memory that two large schemas take.
func boundGarbage() {
	if os.Getenv("GOGC") == "" && ballast == nil {
		ballast = make([]byte, 64<<20)
		debug.SetGCPercent(15)
	}
}
