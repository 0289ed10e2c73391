// Command schemadiff compares provider schemas, Kubernetes specs and CRDs, and gates releases.
package main

import (
	"os"

	"github.com/schemarelease/schemarelease/internal/command"
)

func main() {
	os.Exit(command.Main(newApp))
}
