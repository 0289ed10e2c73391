package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
)

func githubCommands(command.Env) []*cli.Command {
	return nil
}
