package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/report"
)

func changelogCheckCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "check",
		Usage: "fail when a breaking change has no note, or a note is malformed",
		Flags: append(rangeFlags(), baseFlag(),
			&cli.StringFlag{Name: "to", Usage: "end at `REF` (default: the working tree)"},
			&cli.StringFlag{Name: "version", Usage: "the `VERSION` to be released, which picks the previous release and expires waivers"},
			&cli.StringFlag{Name: "format", Value: "text", Usage: "print text, markdown or json"},
		),
		Action: func(c *cli.Context) error { return runChangelogCheck(c, env) },
	}
}

func runChangelogCheck(c *cli.Context, env command.Env) error {
	format := command.FlagValue(c, "format")
	if format != "" && format != "text" && format != "markdown" && format != "json" {
		return command.Usagef(c, "--format takes text, markdown or json, not %q", format)
	} else if c.Args().Present() {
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
	printRemarks(env, "warning: ", w.Warnings)
	if pending.Since != "" {
		printRemarks(env, "", []string{"Checking the changes since " + pending.Since + "."})
	}
	result := changelog.Check(w.Reader, pending.Findings, pending.Notes, pending.Problems, 0)
	result.Uncompared = !pending.Compared
	switch format {
	case "json":
		err = report.WriteJSON(env.Stdout, struct {
			FormatVersion int  `json:"formatVersion"`
			Passed        bool `json:"passed"`
			changelog.Result
		}{changelog.FormatVersion, result.Passed(), result})
	case "markdown":
		_, err = io.WriteString(env.Stdout, result.Markdown())
	default:
		_, err = io.WriteString(env.Stdout, result.Text())
	}
	if err == nil && !result.Passed() {
		return command.ErrFailed
	}
	return err
}
