package command

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// boundGarbage keeps the garbage between collections near a fixed size, or a small part of a large heap.
// Most of the heap is schema text, which holds no pointers, so a collection costs little; Go's
// default would instead let garbage double the memory that two large schemas take.
func boundGarbage() {
	if os.Getenv("GOGC") == "" {
		adjustCollector(0)
	}
}

// adjustCollector sets the collector's pace from the live heap, now and after every collection.
func adjustCollector(int) {
	const slack, leastPercent, leastHeap = 20 << 20, 15, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*slack/max(live[0].Value.Uint64(), leastHeap))))
	runtime.AddCleanup(new([64]byte), adjustCollector, 0)
}
