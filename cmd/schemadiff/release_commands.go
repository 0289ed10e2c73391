package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
)

func releaseCommands(env command.Env) []*cli.Command {
	return []*cli.Command{checkCommand(env), historyCommand(env), initCommand(env)}
}
