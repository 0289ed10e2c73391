package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/command"
)

func changelogNewCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "new",
		Usage:     "write a fragment, prefilled with the schema changes that have no note yet",
		ArgsUsage: "[NUMBER|NAME]",
		Flags: append(rangeFlags(), baseFlag(),
			&cli.StringFlag{Name: "pr", Usage: "the pull request's `NUMBER`, which names the fragment (default: the branch's name)"},
			&cli.StringFlag{Name: "type", Usage: "the `TYPE` of the note that --body gives, such as bug or enhancement"},
			&cli.StringFlag{Name: "body", Aliases: []string{"m"}, Usage: "a note of your own, as `TEXT`"},
			&cli.StringFlag{Name: "component", Usage: "changie's `COMPONENT`"},
			&cli.StringSliceFlag{Name: "custom", Usage: "one of changie's custom values, as `KEY=VALUE`"},
			&cli.BoolFlag{Name: "dry-run", Usage: "print the fragment, and write nothing"},
		),
		Action: func(c *cli.Context) error { return runChangelogNew(c, env) },
	}
}

func runChangelogNew(c *cli.Context, env command.Env) error {
	noteType, body := c.String("type"), strings.TrimSpace(c.String("body"))
	switch {
	case c.NArg() > 1 || c.NArg() == 1 && c.IsSet("pr"):
		return command.Usagef(c, "give one number or name for the fragment")
	case (noteType == "") != (body == "") && noteType != string(note.None):
		return command.Usagef(c, "--type and --body go together")
	}
	custom := map[string]string{}
	for _, pair := range c.StringSlice("custom") {
		key, value, found := strings.Cut(pair, "=")
		if custom[key] = value; !found || key == "" {
			return command.Usagef(c, "--custom takes KEY=VALUE, not %q", pair)
		}
	}
	w, err := openWorkspace(c, env)
	if err != nil {
		return err
	}
	draft, err := w.Draft(c.Context, workspace.NewFragment{
		Name: strings.TrimPrefix(cmp.Or(c.Args().First(), c.String("pr")), "#"), Type: noteType, Body: body,
		Component: c.String("component"), Custom: custom,
	})
	if err != nil {
		return err
	}
	printRemarks(env, "warning: ", w.Warnings)
	if len(draft) == 0 {
		printRemarks(env, "", []string{"Nothing was written: no change lacks a note. To add your own, pass --type and --body."})
	}
	for _, file := range draft {
		if command.FlagValue(c, "dry-run") == "true" {
			printRemarks(env, "", []string{"Would add to " + file.Path + ":"})
			fmt.Fprint(env.Stdout, text.Lines(string(file.Data)))
			continue
		}
		if err := w.AppendTo(c.Context, file); err != nil {
			return err
		}
		fmt.Fprintln(env.Stdout, text.Line(file.Path))
	}
	return nil
}
