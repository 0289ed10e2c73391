package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/dropin/schematools"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
)

// compareErrorStatus is schema-tools' status for errors. Breaking changes exit 0 there.
const compareErrorStatus = 1

// compareCommand defines "schemadiff compare", which takes the place of Pulumi's schema-tools in existing workflows.
func compareCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "compare",
		Usage: "stand in for schema-tools compare, with its flags, output and exit statuses",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "provider", Aliases: []string{"p"}, Usage: "the provider's `NAME` (required)"},
			&cli.StringFlag{
				Name:    "repository",
				Aliases: []string{"r"},
				Value:   "github://api.github.com/pulumi",
				Usage:   "the `URL` to read commits from",
			},
			&cli.StringFlag{Name: "old-commit", Aliases: []string{"o"}, Value: "master", Usage: "the old `COMMIT`"},
			&cli.StringFlag{
				Name:    "new-commit",
				Aliases: []string{"n"},
				Usage:   "the new `COMMIT`, or --local-path=PATH",
			},
			&cli.StringFlag{Name: "old-path", Usage: "read the old schema from `FILE`"},
			&cli.StringFlag{Name: "new-path", Usage: "read the new schema from `FILE`"},
			&cli.IntFlag{
				Name:    "max-changes",
				Aliases: []string{"m"},
				Value:   500,
				Usage:   "show at most `N` changes in the Markdown; -1 shows all",
			},
			&cli.BoolFlag{Name: "json", Usage: "write JSON"},
			&cli.BoolFlag{Name: "summary", Usage: "write only the counts"},
		},
		OnUsageError: func(c *cli.Context, err error, nested bool) error {
			return command.WithStatus(command.UsageError(c, err, nested), compareErrorStatus)
		},
		Action: func(c *cli.Context) error { return command.WithStatus(runCompare(c, env), compareErrorStatus) },
	}
}

// runCompare compares two Pulumi schemas, and prints the result as schema-tools does.
// As there, no config applies, and breaking changes do not fail the command.
func runCompare(c *cli.Context, env command.Env) error {
	switch {
	case c.NArg() > 0:
		return command.Usagef(c, "compare takes only flags, and got %q", c.Args().First())
	case c.String("provider") == "":
		return command.Usagef(c, "--provider is required")
	case (c.String("new-commit") == "") == (c.String("new-path") == ""):
		return command.Usagef(c, "give one of --new-commit and --new-path")
	}

	reader := env.Sources()
	before, err := readPathOrCommit(c, reader, c.String("old-path"), c.String("old-commit"))
	if err != nil {
		return err
	}
	after, err := readPathOrCommit(c, reader, c.String("new-path"), c.String("new-commit"))
	if err != nil {
		return err
	}
	findings, err := compare.Sets(before, after)
	if err != nil {
		return err
	}
	return writeCompareResult(c, env.Stdout, schematools.NewResult(policy.NewVerdict("", findings)))
}

// readPathOrCommit reads one side of "schemadiff compare": the schema at
// path or, if that is empty, the one at a commit of the provider's repository.
func readPathOrCommit(c *cli.Context, reader *source.Reader, path, commit string) (source.Set, error) {
	if path != "" {
		return reader.Read(c.Context, path)
	}
	repository := schematools.Repository{URL: c.String("repository"), Provider: c.String("provider")}
	return repository.Read(c.Context, reader, commit)
}

// writeCompareResult prints the result of "schemadiff compare" in the format that schema-tools would use: JSON with
// --json and otherwise Markdown, and only the counts with --summary.
func writeCompareResult(c *cli.Context, out io.Writer, result schematools.Result) (err error) {
	switch {
	case c.Bool("json") && c.Bool("summary"):
		err = report.WriteJSON(out, map[string][]schematools.Category{"summary": result.Summary})
	case c.Bool("json"):
		err = report.WriteJSON(out, result)
	case c.Bool("summary"):
		_, err = io.WriteString(out, result.SummaryText())
	default:
		_, err = io.WriteString(out, result.Markdown(c.Int("max-changes")))
	}
	return err
}
