package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
)

// newApp builds schemadiff's command line: its own commands, and the version and completion commands that it shares
// with relbot.
func newApp(env command.Env) *cli.App {
	commands := []*cli.Command{
		diffCommand(env),
		impactCommand(env),
		checkCommand(env),
		historyCommand(env),
		initCommand(env),
		versionsCommand(env),
		kubernetesCommand(env),
		rulesCommand(env),
		explainCommand(env),
		compareCommand(env),
		jsonSchemaCommand(env),
	}
	return &cli.App{
		Name:     "schemadiff",
		Usage:    "find the changes in a schema that break its users",
		Commands: append(commands, command.Common(env)...),
	}
}
