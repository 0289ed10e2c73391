// Package decode is the benchmarks' baseline: the least that a tool built on encoding/json has to do.
package decode

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
	"sync"
)

// Arguments decodes every file on the command line into a T, all at once, and does nothing more.
// That is the time and memory that the benchmarks hold schemadiff against.
func Arguments[T any]() {
	decoded := make([]T, len(os.Args)-1)
	var all sync.WaitGroup
	for i, path := range os.Args[1:] {
		all.Go(func() {
			data, err := os.ReadFile(path)
			if err != nil {
				log.Fatal(err)
			}
			if err := json.Unmarshal(data, &decoded[i]); err != nil {
				log.Fatal(err)
			}
		})
	}
	all.Wait()
	runtime.KeepAlive(decoded)
}
