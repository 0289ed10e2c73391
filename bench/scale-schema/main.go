// Command scale-schema prints a schema with its entries repeated: scale-schema SCHEMA[.gz] COPIES.
package main

import (
	"log"
	"os"
	"strconv"

	"github.com/schemarelease/schemarelease/bench/scale"
)

// main prints the schema that the first argument names, with each entry as many times as the second says.
func main() {
	log.SetFlags(0)
	copies := 0
	if len(os.Args) == 3 {
		copies, _ = strconv.Atoi(os.Args[2]) // What is no number stays 0.
	}
	if copies < 1 {
		log.Fatal("usage: scale-schema SCHEMA[.gz] COPIES > large.json")
	}

	data, err := scale.File(os.Args[1], copies)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := os.Stdout.Write(data); err != nil {
		log.Fatal(err)
	}
}
