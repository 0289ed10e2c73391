// Command decode-pulumi is the baseline for Pulumi schemas.
package main

import (
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/bench/decode"
)

// main only decodes the Pulumi schemas on the command line, as a baseline for schemadiff's time and memory.
func main() { decode.Arguments[schema.PackageSpec]() }
