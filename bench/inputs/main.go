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

// input writes a file or a folder at path. factor is 1 or 10.
type input struct {
	name  string
	write func(path string, factor int) error
}

func main() {
	flag.Parse()
	inputs := invented
	if *corpus != "" {
		inputs = slices.Concat(inputs, scaled)
	}
	for _, in := range inputs {
		for _, factor := range []int{1, 10} {
			if err := in.ensure(factor); err != nil {
				log.Fatalf("%s: %v", in.name, err)
			}
		}
	}
}

// ensure leaves an input that is there. One that was cut short never gets its name.
func (in input) ensure(factor int) error {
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
