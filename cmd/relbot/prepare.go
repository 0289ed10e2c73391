package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/bot/release"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/command"
)

// prepareCommand defines "relbot prepare".
func prepareCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "prepare",
		Usage: "make the next release's edits, in the working tree or in a pull request that stays current",
		Description: "It writes the changelog's section, batches changie's fragments, " +
			"and puts the version into release.versionFiles.\n" +
			"It exits 1, and edits nothing, for a release that schemadiff check would refuse.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{
				Name:        "version",
				Usage:       "the `VERSION` to be released",
				DefaultText: "the next that the changes need",
			},
			&cli.BoolFlag{
				Name:  "pr",
				Usage: "keep the edits in a release pull request, and leave the working tree alone",
			},
			&cli.BoolFlag{Name: "dry-run", Usage: "print the edits as a unified diff, and make none"},
		}, releaseFlags()...),
		Action: func(c *cli.Context) error { return runPrepare(c, env) },
	}
}

// runPrepare works out the next release's edits, and makes them in the working tree or in a release pull request.
// It sets the step's outputs even if that fails. If the gate refuses the release, it prints why and fails the command.
func runPrepare(c *cli.Context, env command.Env) error {
	if c.Args().Present() {
		return command.Usagef(c, "prepare takes only flags; name the version with --version")
	}
	client, err := clientForPrepare(c, env)
	if err != nil {
		return err
	}
	request := releaseRequest(c, env, client)
	request.Version = c.String("version")
	w, err := workspace.Open(c.Context, request)
	if err != nil {
		return err
	}

	// A pull request is made from HEAD, so edits in the working tree are no part of it.
	withEdits := !c.Bool("pr")
	prepared, err := w.Prepare(c.Context, withEdits)
	if err != nil {
		return err
	}
	logPreparation(env, w, prepared)

	var next release.Proposed
	var editErr error
	if proposesPullRequest(c) {
		next, editErr = release.Propose(c.Context, w, prepared, client, stepOf(env))
	} else if prepared.Writing != nil {
		next.Tag = prepared.Plan.Version.Name
		editErr = writeEdits(env, prepared, c.Bool("dry-run"))
	}
	outputsErr := stepOf(env).SetOutputs(
		actions.Output{Name: "next-version", Value: next.Tag},
		actions.Output{Name: "pull-request-url", Value: next.URL},
	)
	var refusal error
	if prepared.Refused() {
		refusal = reportRefusal(c, env, prepared.Plan)
	}
	return cmp.Or(editErr, outputsErr, refusal)
}

// proposesPullRequest reports whether "relbot prepare" is to write its edits to a release pull request on GitHub.
func proposesPullRequest(c *cli.Context) bool { return c.Bool("pr") && !c.Bool("dry-run") }

// clientForPrepare makes a client for GitHub if a pull request is to be written, or the flags name a repository or
// a server. Otherwise it gives nil, and the workspace makes its own from the environment if it can.
func clientForPrepare(c *cli.Context, env command.Env) (*github.Client, error) {
	proposes := proposesPullRequest(c)
	if !proposes && !c.IsSet("repo") && !c.IsSet("api-url") {
		return nil, nil
	}
	return newGitHubClient(c, env, proposes)
}

// writeEdits names the next release, unless it needs no edit, and makes its edits in the working tree.
// A dry run prints them instead.
func writeEdits(env command.Env, prepared workspace.Preparation, dryRun bool) error {
	if !prepared.Writing.IsEmpty() {
		stepOf(env).Say("The next release is " + prepared.Plan.Version.Name + ".")
	}
	return applyOrShow(env, prepared.Writing, dryRun)
}

// logPreparation logs the warnings and remarks of a prepared release, or why there is nothing to edit.
// It says nothing of one that the gate refuses, since the gate's report does that.
func logPreparation(env command.Env, w *workspace.Workspace, prepared workspace.Preparation) {
	if prepared.Refused() {
		return
	}
	step := stepOf(env)
	step.Warn(w.Warnings...)
	printRemarks(env, prepared.Notes.Remarks()...)

	const nothingToRelease = "so there is nothing to release. --version makes a release all the same."
	previous := prepared.Plan.Previous
	switch {
	case prepared.Writing == nil && previous.Exists():
		step.Say("Nothing since " + previous.Name + " needs an entry, " + nothingToRelease)
	case prepared.Writing == nil:
		step.Say("Nothing needs an entry yet, " + nothingToRelease)
	case prepared.Writing.IsEmpty():
		step.Say(prepared.Plan.Version.Name + " is prepared already, and only lacks its tag.")
	default:
		printRemarks(env, prepared.Writing.Remarks...)
	}
}
