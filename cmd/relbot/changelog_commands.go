package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/text"
)

// rangeFlags are the flags that the changelog commands share.
func rangeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "from", Usage: "start after `REF` (default: the previous release on this line)"},
		&cli.BoolFlag{Name: "first-release", Usage: "start at the first commit if there is no earlier release"},
		&cli.BoolFlag{Name: "offline", Usage: "do not look up pull requests, even with GITHUB_TOKEN set"},
		&cli.StringFlag{Name: "config", Usage: "read `FILE` instead of " + config.File},
		command.ProjectFlag(),
	}
}

func baseFlag() cli.Flag {
	return &cli.StringFlag{Name: "base", Usage: "start where this branch left `REF`"}
}

// flagValue is a flag's value, whether it stood before the subcommand or after it.
func flagValue(c *cli.Context, name string) string {
	for _, level := range c.Lineage() {
		if level.Command != nil && level.IsSet(name) {
			return level.String(name)
		}
	}
	return ""
}

func openWorkspace(c *cli.Context, env command.Env) (*workspace.Workspace, error) {
	request := workspace.Request{
		Dir: env.Dir, Config: flagValue(c, "config"), Project: flagValue(c, "project"), AllOfChangie: c.Command.Name == "check",
		From: flagValue(c, "from"), To: flagValue(c, "to"), Base: flagValue(c, "base"),
		Version: flagValue(c, "version"), Date: flagValue(c, "date"), FirstRelease: flagValue(c, "first-release") == "true",
		Style: config.ChangelogStyle(flagValue(c, "style")), Template: flagValue(c, "template"), File: flagValue(c, "file"),
		Offline: flagValue(c, "offline") == "true", Getenv: env.Getenv, Now: env.Now(), Log: env.Stderr,
	}
	if request.From != "" && request.Base != "" {
		return nil, command.Usagef(c, "give --from or --base, not both")
	}
	return workspace.Open(c.Context, request)
}

// printRemarks writes sentences to standard error, each after a prefix.
func printRemarks(env command.Env, prefix string, sentences []string) {
	for _, sentence := range sentences {
		fmt.Fprintln(env.Stderr, text.Line(prefix+sentence))
	}
}
