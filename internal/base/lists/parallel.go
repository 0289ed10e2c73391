package lists

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// MapInParallel calls convert for each item on all cores, and returns the results in the items' order.
func MapInParallel[From, To any](items []From, convert func(From) To) []To {
	results := make([]To, len(items))

	// Items differ much in size, so each worker takes the next one as soon as it is free.
	var taken atomic.Int64
	work := func() {
		for {
			i := int(taken.Add(1)) - 1
			if i >= len(items) {
				return
			}
			results[i] = convert(items[i])
		}
	}

	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(work)
	}
	workers.Wait()
	return results
}
