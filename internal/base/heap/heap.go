// Package heap prepares Go's heap for a program that allocates quickly and ends soon. A main package imports it for
// that effect alone.
//
// Go first collects garbage at 4 MB, and again each time that the heap has doubled. It also takes new memory from the
// kernel one small page at a time. Avoiding both saves a third of the time that comparing a large CRD takes.
package heap

import (
	"math"
	"runtime"
	"runtime/debug"

	"github.com/schemarelease/schemarelease/internal/base/hugepage"
)

// headroom is about how much a program may allocate before the first collection. It is also the most that this package
// adds to a program's memory.
const headroom = 96 << 20

// ballast counts as live memory, and so puts off each collection. Nothing touches it, so the kernel gives it no pages.
var ballast []byte //nolint:unused // It only has to stay reachable.

// init makes a short run faster in two ways. It puts off garbage collection with a ballast: an unused block that counts
// as live memory. It also leaves the heap a free block that is backed by huge pages, which are quicker to fill.
//
// It runs before the large libraries start, since Go starts packages by their paths and this one needs none of them.
func init() {
	// Under GOMEMLIMIT the ballast would count against the limit, and bring more collections and not fewer.
	hasMemoryLimit := debug.SetMemoryLimit(-1) < math.MaxInt64
	if hasMemoryLimit {
		return
	}

	// Collection is turned off meanwhile, since each of the two blocks would set off one of its own.
	usualPercent := debug.SetGCPercent(-1)
	defer debug.SetGCPercent(usualPercent)

	ballast = make([]byte, headroom)

	// The collection frees this block at once. Later allocations then fill it, and its pages stay huge.
	hugepage.Allocate(headroom)
	runtime.GC()
}
