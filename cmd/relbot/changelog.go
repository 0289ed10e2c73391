package main

import (
	"context"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/report"
)

func changelogCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "changelog",
		Usage: "make a release's notes from fragments, commits, pull requests and the schema diff",
		Flags: append(rangeFlags(),
			&cli.StringFlag{Name: "to", Usage: "end at `REF` (default: HEAD)"},
			&cli.StringFlag{Name: "version", Usage: "the release's `VERSION`, or Unreleased (default: the next that the changes need)"},
			&cli.StringFlag{Name: "date", Usage: "the release's date, as `YYYY-MM-DD` (default: that of its tag, or today)"},
			&cli.StringFlag{Name: "style", Usage: "`STYLE`: " + text.List(config.ChangelogStyle("").Choices(), "or") + " (default: the changelog's own)"},
			&cli.StringFlag{Name: "template", Usage: "lay the release out with the Go template in `FILE`"},
			&cli.StringFlag{Name: "format", Value: "markdown", Usage: "print markdown or json"},
			&cli.StringFlag{Name: "file", Usage: "the changelog's `PATH` (default: CHANGELOG.md at the repository's root)"},
			&cli.BoolFlag{Name: "write", Usage: "add the release to the changelog"},
			&cli.BoolFlag{Name: "dry-run", Usage: "print what --write would change, as a unified diff"},
		),
		Subcommands: []*cli.Command{changelogCheckCommand(env), changelogNewCommand(env)},
		Action:      func(c *cli.Context) error { return runChangelog(c, env) },
	}
}

func runChangelog(c *cli.Context, env command.Env) error {
	format := c.String("format")
	switch {
	case c.Args().Present():
		return command.Usagef(c, "unknown command %q%s", c.Args().First(), text.Suggest(c.Args().First(), []string{"check", "new"}))
	case format != "markdown" && format != "json":
		return command.Usagef(c, "--format takes markdown or json, not %q", format)
	case format == "json" && c.Bool("dry-run"):
		return command.Usagef(c, "--dry-run prints a diff, so it does not go with --format json")
	}
	w, err := openWorkspace(c, env)
	if err != nil {
		return err
	}
	notes, err := w.Notes(c.Context)
	if err != nil {
		return err
	}
	printRemarks(env, "warning: ", w.Warnings)
	printRemarks(env, "", notes.Remarks())
	if c.Bool("write") || c.Bool("dry-run") {
		if err := writeChangelog(c.Context, env, w, notes, c.Bool("dry-run")); err != nil || format != "json" {
			return err
		}
	}
	if notes.ByHand > 0 && !c.Bool("write") {
		printRemarks(env, "", []string{"Not printed: " + text.Count(notes.ByHand, "item") + " under Unreleased in the changelog. --write makes those part of the release."})
	}
	if format == "json" {
		notes.Notes = changelog.Fold(notes.Notes)
		return report.WriteJSON(env.Stdout, notes.Release)
	}
	rendered, err := notes.Style.Render(notes.Release)
	if err != nil {
		return err
	}
	_, err = io.WriteString(env.Stdout, rendered)
	return err
}

func writeChangelog(ctx context.Context, env command.Env, w *workspace.Workspace, notes workspace.Notes, dryRun bool) error {
	writing, err := w.Writing(ctx, notes)
	if err != nil {
		return err
	}
	printRemarks(env, "warning: ", writing.Warnings)
	printRemarks(env, "", writing.Remarks)
	return applyOrShow(env, writing, dryRun)
}

func applyOrShow(env command.Env, writing *workspace.Writing, dryRun bool) error {
	if dryRun {
		_, err := io.WriteString(env.Stdout, writing.Diff())
		return err
	}
	done, err := writing.Apply()
	printRemarks(env, "", done)
	return err
}
