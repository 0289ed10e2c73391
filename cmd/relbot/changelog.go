package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/report"
)

// changelogCommand defines "relbot changelog", with its subcommands check and new.
func changelogCommand(env command.Env) *cli.Command {
	styles := text.List(config.ChangelogStyle("").Choices(), "or")
	return &cli.Command{
		Name:  "changelog",
		Usage: "make a release's notes from fragments, commits, pull requests and the schema diff",
		Flags: append(rangeFlags(),
			&cli.StringFlag{Name: "to", Usage: "end at `REF` (default: HEAD)"},
			&cli.StringFlag{
				Name:  "version",
				Usage: "the release's `VERSION`, or Unreleased (default: the next that the changes need)",
			},
			&cli.StringFlag{
				Name:  "date",
				Usage: "the release's date, as `YYYY-MM-DD` (default: that of its tag, or today)",
			},
			&cli.StringFlag{Name: "style", Usage: "`STYLE`: " + styles + " (default: the changelog's own)"},
			&cli.StringFlag{Name: "template", Usage: "lay the release out with the Go template in `FILE`"},
			&cli.StringFlag{Name: "format", Value: "markdown", Usage: "print markdown or json"},
			&cli.StringFlag{
				Name:  "file",
				Usage: "the changelog's `PATH` (default: the one that the repository keeps)",
			},
			&cli.BoolFlag{Name: "write", Usage: "add the release to the changelog"},
			&cli.BoolFlag{Name: "dry-run", Usage: "print what --write would change, as a unified diff"},
		),
		Subcommands: []*cli.Command{changelogCheckCommand(env), changelogNewCommand(env)},
		Action:      func(c *cli.Context) error { return runChangelog(c, env) },
	}
}

// runChangelog makes a release's notes. It prints them or, with --write or --dry-run,
// puts them into the changelog. With --write and --format json, it does both.
func runChangelog(c *cli.Context, env command.Env) error {
	if err := checkChangelogFlags(c); err != nil {
		return err
	}
	w, err := openWorkspace(c, env)
	if err != nil {
		return err
	}
	notes, err := w.Notes(c.Context)
	if err != nil {
		return err
	}
	printWarnings(env, w.Warnings...)
	printRemarks(env, notes.Remarks()...)

	if c.Bool("write") || c.Bool("dry-run") {
		if err := writeChangelog(c, env, w, notes); err != nil {
			return err
		}
		if c.String("format") != "json" {
			return nil
		}
	} else if notes.ByHand > 0 {
		// ByHand counts the entries that people wrote straight into the changelog's Unreleased section.
		printRemarks(env, "Not printed: "+text.Count(notes.ByHand, "item")+" under Unreleased in the changelog. "+
			"--write makes those part of the release.")
	}
	return printNotes(env, notes, c.String("format"))
}

// checkChangelogFlags gives a usage error for arguments and flags that "relbot changelog" does not take.
func checkChangelogFlags(c *cli.Context) error {
	format := c.String("format")
	switch {
	case c.Args().Present():
		name := c.Args().First()
		return command.Usagef(c, "unknown command %q%s", name, text.Suggest(name, []string{"check", "new"}))
	case format != "markdown" && format != "json":
		return command.Usagef(c, "--format takes markdown or json, not %q", format)
	case format == "json" && c.Bool("dry-run"):
		return command.Usagef(c, "--dry-run prints a diff, so it does not go with --format json")
	}
	return nil
}

// printNotes writes a release's notes to standard output, as JSON or else as Markdown in the repository's style.
func printNotes(env command.Env, notes workspace.Notes, format string) error {
	if format == "json" {
		// Fold merges repeated notes and dependency updates into single notes.
		notes.Notes = changelog.Fold(notes.Notes)
		return report.WriteJSON(env.Stdout, struct {
			changelog.Release
			Report *report.JSON `json:"report,omitempty"`
		}{notes.Release, notes.Report()})
	}

	rendered, err := notes.Style.Render(notes.Release)
	if err != nil {
		return err
	}
	_, err = io.WriteString(env.Stdout, rendered)
	return err
}

// writeChangelog works out the edits that put a release into the changelog, and makes them. With --dry-run it shows them.
func writeChangelog(c *cli.Context, env command.Env, w *workspace.Workspace, notes workspace.Notes) error {
	writing, err := w.Writing(c.Context, notes)
	if err != nil {
		return err
	}
	printWarnings(env, writing.Warnings...)
	printRemarks(env, writing.Remarks...)
	return applyOrShow(env, writing, c.Bool("dry-run"))
}

// applyOrShow makes a release's edits to the working tree, and says what it did. A dry run prints them as a diff instead.
func applyOrShow(env command.Env, writing *workspace.Writing, dryRun bool) error {
	if dryRun {
		_, err := io.WriteString(env.Stdout, writing.Diff())
		return err
	}
	done, err := writing.Apply()
	printRemarks(env, done...)
	return err
}
