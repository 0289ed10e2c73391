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

// changelogNewCommand defines "relbot changelog new".
func changelogNewCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:      "new",
		Usage:     "write a change's notes in the repository's form, with the schema changes that have none yet",
		ArgsUsage: "[NUMBER|NAME]",
		Flags: append(rangeFlags(), baseFlag(),
			&cli.StringFlag{
				Name:  "pr",
				Usage: "the pull request's `NUMBER`, which names the fragment (default: the branch's name)",
			},
			&cli.StringFlag{
				Name:  "type",
				Usage: "the `TYPE` of the note that --body gives, such as bug or enhancement",
			},
			&cli.StringFlag{Name: "body", Aliases: []string{"m"}, Usage: "a note of your own, as `TEXT`"},
			&cli.StringFlag{Name: "component", Usage: "the `COMPONENT` of a changie or chloggen fragment"},
			&cli.StringSliceFlag{Name: "custom", Usage: "one of changie's custom values, as `KEY=VALUE`"},
			&cli.BoolFlag{Name: "dry-run", Usage: "print the fragment, and write nothing"},
		),
		Action: func(c *cli.Context) error { return runChangelogNew(c, env) },
	}
}

// runChangelogNew drafts fragments for the user's own note and for the schema changes that
// have none. It adds them to the working tree and prints their paths or, with --dry-run, prints their text.
func runChangelogNew(c *cli.Context, env command.Env) error {
	fragment, err := fragmentFromFlags(c)
	if err != nil {
		return err
	}
	w, err := openWorkspace(c, env)
	if err != nil {
		return err
	}
	files, err := w.Draft(c.Context, fragment)
	if err != nil {
		return err
	}
	printWarnings(env, w.Warnings...)
	if len(files) == 0 {
		printRemarks(env, "Nothing was written: no change lacks a note. To add your own, pass --type and --body.")
		return nil
	}

	if boolFlag(c, "dry-run") {
		for _, file := range files {
			previewAddition(env, file)
		}
		return nil
	}
	for _, file := range files {
		if err := w.Add(c.Context, file); err != nil {
			return err
		}
	}
	announceAdditions(env, files)
	return nil
}

// markerPurpose explains the marker that comes with a repository's first fragment.
const markerPurpose = "Without it, relbot would take notes only from that folder, and no longer from pull requests and commits."

// announceAdditions tells which files "relbot changelog new" has written. Only the paths of notes go to standard
// output, where a script may read them. A repository's first fragment may come with a marker file, which is no note,
// but keeps pull requests and commits counting as sources of notes. The user is asked to commit that too.
func announceAdditions(env command.Env, additions []workspace.Addition) {
	printRemarks(env, "Wrote notes for you to read, edit and commit:")
	for _, addition := range additions {
		if addition.IsMarker {
			printRemarks(env, "Commit "+addition.Path+" too. "+markerPurpose)
		} else {
			fmt.Fprintln(env.Stdout, text.Line(addition.Path))
		}
	}
}

// previewAddition tells what "relbot changelog new --dry-run" would add to a file. Only the text of notes goes to
// standard output, so a marker file, which holds none, is only named.
//
// Once a repository has a folder of fragments, relbot by default takes notes from there alone. The marker is a file in
// that folder, written with the first fragment, that tells it to go on reading pull requests and commits too.
func previewAddition(env command.Env, addition workspace.Addition) {
	if addition.IsMarker {
		printRemarks(env, "Would write "+addition.Path+" too. "+markerPurpose)
		return
	}
	printRemarks(env, "Would add to "+addition.Path+":")
	fmt.Fprint(env.Stdout, text.Lines(string(addition.Data)))
}

// fragmentFromFlags reads the arguments of "relbot changelog new" that describe the fragment to write: its name, which
// is usually a pull request's number, an optional note, and changie's extra values. A note needs both --type and
// --body, except that the type "none", which declares that a change needs no note, has no body.
func fragmentFromFlags(c *cli.Context) (workspace.NewNote, error) {
	if c.NArg() > 1 || (c.NArg() == 1 && c.IsSet("pr")) {
		return workspace.NewNote{}, command.Usagef(c, "give one number or name for the fragment")
	}
	noteType := c.String("type")
	body := strings.TrimSpace(c.String("body"))
	hasOnlyOne := (noteType == "") != (body == "")
	if hasOnlyOne && noteType != string(note.None) {
		return workspace.NewNote{}, command.Usagef(c, "--type and --body go together")
	}

	custom := map[string]string{}
	for _, pair := range c.StringSlice("custom") {
		key, value, found := strings.Cut(pair, "=")
		if !found || key == "" {
			return workspace.NewNote{}, command.Usagef(c, "--custom takes KEY=VALUE, not %q", pair)
		}
		custom[key] = value
	}

	return workspace.NewNote{
		Name:      strings.TrimPrefix(cmp.Or(c.Args().First(), c.String("pr")), "#"),
		Type:      noteType,
		Body:      body,
		Component: c.String("component"),
		Custom:    custom,
	}, nil
}
