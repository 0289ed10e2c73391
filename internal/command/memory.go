package command

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// plug takes up the memory that start-up has used and freed. The runtime clears all of a buffer that begins there,
// page by page, which for a large schema takes longer than reading it.
var plug []byte

// boundGarbage collects early where that is cheap. Schema text holds no pointers, so a collection passes over it;
// by default, garbage would double the memory that two large schemas take.
func boundGarbage() {
	if os.Getenv("GOGC") == "" && plug == nil {
		paceCollections()
		plug = make([]byte, 4<<20)
	}
}

// paceCollections allows a little garbage for all of the heap, and much more for the part that has to be scanned.
// It runs again after each collection.
func paceCollections() {
	const leastGarbage, percentOfAll, percentOfScanned = 8 << 20, 15, 100
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live := max(heap[0].Value.Uint64(), 4<<20)
	debug.SetGCPercent(percentOfAll + int((100*leastGarbage+percentOfScanned*min(heap[1].Value.Uint64(), live))/live))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollections() }, struct{}{})
}
