package main

import (
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/report"
)

// changelogCheckCommand defines "relbot changelog check".
func changelogCheckCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "check",
		Usage: "fail when a breaking change has no note, or a note is malformed",
		Flags: append(rangeFlags(), baseFlag(),
			&cli.StringFlag{Name: "to", Usage: "end at `REF` (default: the working tree)"},
			&cli.StringFlag{
				Name:  "version",
				Usage: "the `VERSION` to be released, which picks the previous release and expires waivers",
			},
			&cli.StringFlag{Name: "format", Value: "text", Usage: "print text, markdown or json"},
		),
		Action: func(c *cli.Context) error { return runChangelogCheck(c, env) },
	}
}

// runChangelogCheck runs "relbot changelog check". It matches the release notes of a range of commits with the schema
// changes in that range, and prints the result. It fails the command if a breaking change has no note, or a note is
// malformed.
func runChangelogCheck(c *cli.Context, env command.Env) error {
	format := command.FlagValue(c, "format")
	if !slices.Contains([]string{"", "text", "markdown", "json"}, format) {
		return command.Usagef(c, "--format takes text, markdown or json, not %q", format)
	}
	if c.Args().Present() {
		return command.Usagef(c, "unexpected argument %q", c.Args().First())
	}

	w, err := openWorkspace(c, env)
	if err != nil {
		return err
	}
	pending, err := w.Pending(c.Context)
	if err != nil {
		return err
	}
	printWarnings(env, w.Warnings...)
	if pending.Since != "" {
		printRemarks(env, "Checking the changes since "+pending.Since+".")
	}

	const noPullRequestNumber = 0
	drafter, err := w.Drafter(c.Context, pending, noPullRequestNumber)
	if err != nil {
		return err
	}
	result := changelog.Check(pending.Findings, pending.Notes, pending.Problems)
	result.Uncompared = !pending.Compared
	if len(result.Missing) > 0 {
		result.Draft = drafter.Draft(result.Missing)
	}
	if err := writeCheckResult(env.Stdout, result, format); err != nil {
		return err
	}
	if !result.Passed() {
		return command.ErrFailed
	}
	return nil
}

// writeCheckResult writes the result of a changelog check as JSON, as Markdown or, by default, as text.
func writeCheckResult(out io.Writer, result changelog.Result, format string) (err error) {
	switch format {
	case "json":
		err = report.WriteJSON(out, struct {
			FormatVersion int  `json:"formatVersion"`
			Passed        bool `json:"passed"`
			changelog.JSON
		}{changelog.FormatVersion, result.Passed(), result.JSON()})
	case "markdown":
		_, err = io.WriteString(out, result.Markdown())
	default:
		_, err = io.WriteString(out, result.Text())
	}
	return err
}
