// Command decode-terraform is the baseline for Terraform schema dumps.
package main

import (
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/schemarelease/schemarelease/bench/decode"
)

// main only decodes the Terraform dumps on the command line, as a baseline for schemadiff's time and memory.
func main() { decode.Arguments[tfjson.ProviderSchemas]() }
