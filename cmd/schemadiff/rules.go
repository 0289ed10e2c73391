package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/report"
)

// rulesCommand defines "schemadiff rules".
func rulesCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "rules",
		Usage: "list the rules, with their severities",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "text", Usage: "write the list as `FORMAT`: text, markdown or json"},
		},
		Action: func(c *cli.Context) error { return runRules(c, env) },
	}
}

// runRules runs "schemadiff rules", which prints all the rules. The text format is a short list. Markdown and JSON also
// give the evidence for each rule's severity, from its witnesses.
func runRules(c *cli.Context, env command.Env) error {
	if c.NArg() > 0 {
		return command.Usagef(c, "rules takes no arguments; explain takes a rule")
	}
	proofs, err := rulecase.Proofs()
	if err != nil {
		return err
	}

	format := report.Format(c.String("format"))
	switch format {
	case report.FormatText:
		_, err = io.WriteString(env.Stdout, report.RuleList(finding.Rules()))
	case report.FormatMarkdown:
		_, err = io.WriteString(env.Stdout, report.RuleReference(proofs))
	case report.FormatJSON:
		err = report.WriteJSON(env.Stdout, report.RuleRecords(proofs))
	default:
		err = fmt.Errorf("--format takes text, markdown or json, not %q", format)
	}
	return err
}

// explainCommand defines "schemadiff explain".
func explainCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "say what a rule means for users, with examples, and what to do instead",
		ArgsUsage: "RULE",
		Action:    func(c *cli.Context) error { return runExplain(c, env) },
	}
}

// runExplain prints the explanation of the rule that the argument names. For an unknown name, it suggests a similar one.
func runExplain(c *cli.Context, env command.Env) error {
	if c.NArg() != 1 {
		return command.Usagef(c, "name one rule; schemadiff rules lists them")
	}
	proofs, err := rulecase.Proofs()
	if err != nil {
		return err
	}

	name := c.Args().First()
	at := slices.IndexFunc(proofs, func(proof rulecase.Proof) bool { return string(proof.ID) == name })
	if at < 0 {
		return fmt.Errorf("unknown rule %q%s", name, text.Suggest(name, finding.RuleNames()))
	}
	_, err = io.WriteString(env.Stdout, report.Explanation(proofs[at]))
	return err
}
