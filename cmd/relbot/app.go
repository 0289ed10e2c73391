package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
)

func newApp(env command.Env) *cli.App {
	return &cli.App{
		Name:     "relbot",
		Usage:    "write changelogs and report schema changes on GitHub",
		Commands: append([]*cli.Command{changelogCommand(env), changelogBuildCommand(env), guideCommand(env), prCommand(env), prepareCommand(env), releaseCommand(env)}, command.Common(env)...),
	}
}
