// Command relbot writes changelogs, and posts schema reports on pull requests and releases.
package main

import (
	"os"

	"github.com/schemarelease/schemarelease/internal/command"
)

func main() {
	os.Exit(command.Main(newApp))
}
