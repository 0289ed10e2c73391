// Command schemadiff compares provider schemas, Kubernetes specs and CRDs, and gates releases.
package main

import (
	"os"

	_ "github.com/schemarelease/schemarelease/internal/base/heap" // It spares short runs the garbage collector.
	"github.com/schemarelease/schemarelease/internal/command"
)

func main() {
	os.Exit(command.Main(newApp))
}
