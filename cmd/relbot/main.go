// Command relbot writes changelogs, and posts schema reports on pull requests and releases.
package main

import (
	"os"

	_ "github.com/schemarelease/schemarelease/internal/base/heap" // It spares short runs the garbage collector.
	"github.com/schemarelease/schemarelease/internal/command"
)

func main() {
	os.Exit(command.Main(newApp))
}
