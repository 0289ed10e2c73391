package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
)

// newApp builds relbot's command line: its own commands, and the version and completion commands that it shares with
// schemadiff.
func newApp(env command.Env) *cli.App {
	commands := []*cli.Command{
		changelogCommand(env),
		changelogBuildCommand(env),
		guideCommand(env),
		prCommand(env),
		prepareCommand(env),
		releaseCommand(env),
	}
	return &cli.App{
		Name:     "relbot",
		Usage:    "write changelogs and report schema changes on GitHub",
		Commands: append(commands, command.Common(env)...),
	}
}
