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
		Description: "It writes the changelog's section, deletes the fragments that their tool would, " +
			"puts the version into release.versionFiles,\n" +
			"and refreshes each table of schemadiff k8s support. " +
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

// runPrepare runs "relbot prepare". It works out the next release's edits to the changelog and the version files, and
// makes them in the working tree or, with --pr, in a release pull request. It sets the GitHub Actions outputs even if
// that fails. If the gate refuses the release, it prints why and fails the command.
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
	includeUncommitted := !c.Bool("pr")
	prepared, err := w.Prepare(c.Context, includeUncommitted)
	if err != nil {
		return err
	}
	if c.Bool("pr") {
		w.WarnOfPullRequestSettings()
	}
	logPreparation(env, w, prepared)

	var next release.Proposed
	var editErr error
	if proposesPullRequest(c) {
		next, editErr = release.Propose(c.Context, w, prepared, client, actionsStep(env))
	} else if prepared.Writing != nil { // It is nil if the gate refuses, or there is nothing to release.
		next.Tag = prepared.Plan.Version.Name
		editErr = writeEdits(env, prepared, c.Bool("dry-run"))
	}
	outputsErr := actionsStep(env).SetOutputs(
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

// clientForPrepare makes the GitHub client for "relbot prepare", if the command has to write a pull request, or if
// --repo or --api-url is given. Otherwise it returns nil, which leaves it to workspace.Open to make a client if the
// environment has a token.
func clientForPrepare(c *cli.Context, env command.Env) (*github.Client, error) {
	proposes := proposesPullRequest(c)
	if !proposes && !c.IsSet("repo") && !c.IsSet("api-url") {
		return nil, nil
	}
	return newGitHubClient(c, env, proposes)
}

// writeEdits applies a prepared release's edits to the working tree or, in a dry run, prints them as a diff. If there
// are any edits, it first logs which version they are for.
func writeEdits(env command.Env, prepared workspace.Preparation, dryRun bool) error {
	if !prepared.Writing.IsEmpty() {
		actionsStep(env).Say("The next release is " + prepared.Plan.Version.Name + ".")
	}
	return applyOrShow(env, prepared.Writing, dryRun)
}

// logPreparation tells the maintainer what "relbot prepare" has found: it logs the warnings and other messages about
// the next release, or why no file will change. It logs nothing if the gate refuses the release, since the gate's
// report explains that.
func logPreparation(env command.Env, w *workspace.Workspace, prepared workspace.Preparation) {
	if prepared.Refused() {
		return
	}
	step := actionsStep(env)
	step.Warn(w.Warnings...)
	printRemarks(env, prepared.Notes.Remarks()...)

	const nothingToRelease = "so there is nothing to release. --version makes a release all the same."
	previous := prepared.Plan.Previous
	hasNoEntries := prepared.Writing == nil
	switch {
	case hasNoEntries && previous.Exists():
		step.Say("Nothing since " + previous.Name + " needs an entry, " + nothingToRelease)
	case hasNoEntries:
		step.Say("Nothing needs an entry yet, " + nothingToRelease)
	case prepared.Writing.IsEmpty(): // The files have all the edits already.
		step.Say(prepared.Plan.Version.Name + " is prepared already, and only lacks its tag.")
	default:
		printRemarks(env, prepared.Writing.Remarks...)
	}
}
