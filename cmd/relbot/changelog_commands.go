package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/probe"
)

// rangeFlags returns the flags that the changelog commands and "relbot guide" share. They choose the range of commits,
// the config and the project, and whether GitHub is asked and providers are probed.
func rangeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "from", Usage: "start after `REF` (default: the previous release on this line)"},
		&cli.BoolFlag{Name: "first-release", Usage: "start at the first commit if there is no earlier release"},
		offlineFlag(),
		&cli.StringFlag{Name: "config", Usage: "read `FILE` instead of " + config.File},
		command.ProjectFlag(),
		command.ProbeFlag(),
	}
}

// offlineFlag defines --offline, which keeps a command from asking GitHub for the pull requests behind the commits.
func offlineFlag() cli.Flag {
	return &cli.BoolFlag{Name: "offline", Usage: "take the notes from git alone, and look up no pull request"}
}

// baseFlag defines --base, which limits a command to the current branch's own commits, as a pull request would.
func baseFlag() cli.Flag {
	return &cli.StringFlag{Name: "base", Usage: "start where this branch left `REF`"}
}

// probeChoice reads --probe, which overrides the config on whether Terraform providers are probed.
func probeChoice(c *cli.Context) probe.Choice { return probe.Choice(command.FlagValue(c, "probe")) }

// boolFlag reports whether a flag is on, whether it stood before the subcommand or after it.
func boolFlag(c *cli.Context, name string) bool { return command.FlagValue(c, name) == "true" }

// openWorkspace opens the repository for a changelog command or for "relbot guide". The workspace holds the config, the
// range of commits and the style that the flags choose, and makes notes and edits from them.
//
// changie can divide a repository into projects. If --project names none, "changelog check" reads the fragments of all
// of them together.
func openWorkspace(c *cli.Context, env command.Env) (*workspace.Workspace, error) {
	request := workspace.Request{
		Dir:          env.Dir,
		Config:       command.FlagValue(c, "config"),
		Project:      command.FlagValue(c, "project"),
		AllOfChangie: c.Command.Name == "check",
		From:         command.FlagValue(c, "from"),
		To:           command.FlagValue(c, "to"),
		Base:         command.FlagValue(c, "base"),
		Version:      command.FlagValue(c, "version"),
		Date:         command.FlagValue(c, "date"),
		FirstRelease: boolFlag(c, "first-release"),
		Style:        config.ChangelogStyle(command.FlagValue(c, "style")),
		Template:     command.FlagValue(c, "template"),
		File:         command.FlagValue(c, "file"),
		Offline:      boolFlag(c, "offline"),
		Probe:        probeChoice(c),
		Getenv:       env.Getenv,
		Now:          env.Now(),
		Log:          env.Stderr,
	}
	if request.From != "" && request.Base != "" {
		return nil, command.Usagef(c, "give --from or --base, not both")
	}
	return workspace.Open(c.Context, request)
}

// printRemarks writes informational messages to standard error, one on each line, so that they stay out of the
// command's real output. text.Line escapes their control characters.
func printRemarks(env command.Env, sentences ...string) {
	for _, sentence := range sentences {
		fmt.Fprintln(env.Stderr, text.Line(sentence))
	}
}

// printWarnings writes sentences to standard error, each as a warning on a line of its own.
func printWarnings(env command.Env, sentences ...string) {
	for _, sentence := range sentences {
		printRemarks(env, "warning: "+sentence)
	}
}
