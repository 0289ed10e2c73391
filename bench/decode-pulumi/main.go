// Command decode-pulumi is the baseline for Pulumi schemas.
package main

import (
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/bench/decode"
)

func main() { decode.Arguments[schema.PackageSpec]() }
