package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/report"
)

func rulesCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "rules",
		Usage: "list the rules, with their severities",
		Flags: []cli.Flag{&cli.StringFlag{Name: "format", Value: "text", Usage: "write the list as `FORMAT`: text, markdown or json"}},
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return command.Usagef(c, "rules takes no arguments; explain takes a rule")
			}
			proofs, err := rulecase.Proofs()
			if err != nil {
				return err
			}
			switch format := report.Format(c.String("format")); format {
			case report.FormatText:
				_, err = io.WriteString(env.Stdout, report.RuleList(diff.Rules()))
			case report.FormatMarkdown:
				_, err = io.WriteString(env.Stdout, report.RuleReference(proofs))
			case report.FormatJSON:
				err = report.WriteJSON(env.Stdout, report.RuleRecords(proofs))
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
		Usage:     "say what a rule means for users, with examples, and what to do instead",
		ArgsUsage: "RULE",
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return command.Usagef(c, "name one rule; schemadiff rules lists them")
			}
			proofs, err := rulecase.Proofs()
			if err != nil {
				return err
			}
			at := slices.IndexFunc(proofs, func(proof rulecase.Proof) bool { return string(proof.ID) == c.Args().First() })
			if at < 0 {
				return fmt.Errorf("unknown rule %q%s", c.Args().First(), text.Suggest(c.Args().First(), diff.RuleNames()))
			}
			_, err = io.WriteString(env.Stdout, report.Explanation(proofs[at]))
			return err
		},
	}
}
