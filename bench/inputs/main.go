// Command inputs writes the benchmarks' inputs into a folder, each at its own size and at ten times that.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

var (
	corpus = flag.String("corpus", "", "the corpus `folder`, without which only the invented inputs are written")
	into   = flag.String("into", "", "the `folder` to write")
)

// writeFunc writes an input, a file or a folder, at path. factor is 1 for its own size, or 10 for ten times that.
type writeFunc func(path string, factor int) error

// input is something for a benchmark to work on.
type input struct {
	name  string
	write writeFunc
}

// main writes each input that is not there yet, in both sizes. Those from real schemas need a corpus.
func main() {
	flag.Parse()
	inputs := invented
	if *corpus != "" {
		inputs = slices.Concat(inputs, scaled)
	}

	for _, in := range inputs {
		for _, factor := range []int{1, 10} {
			if err := in.writeIfMissing(factor); err != nil {
				log.Fatalf("%s: %v", in.name, err)
			}
		}
	}
}

// writeIfMissing writes the input at one size, unless it is there already. It writes under another name and then
// renames, so that an input that was cut short is never taken for a whole one.
func (in input) writeIfMissing(factor int) error {
	target := filepath.Join(*into, fmt.Sprintf("%s-x%d", in.name, factor))
	if _, err := os.Stat(target); err == nil {
		return nil
	}

	part := target + ".part"
	if err := os.RemoveAll(part); err != nil {
		return err
	}
	if err := in.write(part, factor); err != nil {
		return err
	}
	return os.Rename(part, target)
}
