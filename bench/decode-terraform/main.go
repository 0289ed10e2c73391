// Command decode-terraform is the baseline for Terraform schema dumps.
package main

import (
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/schemarelease/schemarelease/bench/decode"
)

func main() { decode.Arguments[tfjson.ProviderSchemas]() }
