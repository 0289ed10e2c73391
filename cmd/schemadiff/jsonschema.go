package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/report"
)

// jsonSchemaCommand defines "schemadiff json-schema".
func jsonSchemaCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "json-schema",
		Usage:     "print the JSON Schema of the config or of the JSON report",
		ArgsUsage: "config|report",
		Action: func(c *cli.Context) error {
			switch c.Args().First() {
			case "config":
				return report.WriteJSON(env.Stdout, config.JSONSchema())
			case "report":
				return report.WriteJSON(env.Stdout, report.JSONSchema())
			}
			return command.Usagef(c, "name config or report")
		},
	}
}
