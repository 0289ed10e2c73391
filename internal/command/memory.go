package command

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// ballast is never touched, so it takes no memory. It keeps a small heap from being collected constantly.
var ballast []byte

// boundGarbage collects early where that is cheap. Schema text holds no pointers, so a collection passes over it;
// by default, garbage would double the memory that two large schemas take.
func boundGarbage() {
	if os.Getenv("GOGC") == "" && ballast == nil {
		ballast = make([]byte, 64<<20)
		paceCollections()
	}
}

// paceCollections allows a little garbage for all of the heap, and much more for the part that has to be scanned.
// It runs again after each collection.
func paceCollections() {
	const percentOfAll, percentOfScanned = 15, 200
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, scanned := max(heap[0].Value.Uint64(), uint64(len(ballast))), heap[1].Value.Uint64()
	debug.SetGCPercent(percentOfAll + int(percentOfScanned*min(scanned, live)/live))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollections() }, struct{}{})
}
