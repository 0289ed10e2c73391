package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
)

func newApp(env command.Env) *cli.App {
	return &cli.App{
		Name:     "schemadiff",
		Usage:    "find the changes in a schema that break its users",
		Commands: slices.Concat(releaseCommands(env), kubernetesCommands(env)),
	}
}
