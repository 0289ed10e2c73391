package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/text"
)

func rulesCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "rules",
		Usage: "list the rules, with their severities",
		Flags: []cli.Flag{&cli.StringFlag{Name: "format", Value: "text", Usage: "write the list as `FORMAT`: text, markdown or json"}},
		Action: func(c *cli.Context) (err error) {
			if c.NArg() > 0 {
				return command.Usagef(c, "rules takes no arguments; explain takes a rule")
			}
			switch format := report.Format(c.String("format")); format {
			case report.FormatText:
				_, err = io.WriteString(env.Stdout, report.RuleList(diff.Rules()))
			case report.FormatMarkdown:
				_, err = io.WriteString(env.Stdout, report.RuleReference(diff.Rules()))
			case report.FormatJSON:
				err = report.WriteJSON(env.Stdout, report.RuleRecords(diff.Rules()))
			default:
				err = fmt.Errorf("--format takes text, markdown or json, not %q", format)
			}
			return err
		},
	}
}

func explainCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "say what a rule means for users, and what to do instead",
		ArgsUsage: "RULE",
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return command.Usagef(c, "name one rule; schemadiff rules lists them")
			}
			rule, ok := diff.LookupRule(diff.RuleID(c.Args().First()))
			if !ok {
				return fmt.Errorf("unknown rule %q%s", c.Args().First(), text.Suggest(c.Args().First(), diff.RuleNames()))
			}
			_, err := io.WriteString(env.Stdout, report.Explanation(rule))
			return err
		},
	}
}
