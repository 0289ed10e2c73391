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

func prepareCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "prepare",
		Usage: "make the next release's edits, in the working tree or in a pull request that stays current",
		Description: "It writes the changelog's section, batches changie's fragments, and puts the version into release.versionFiles.\n" +
			"It exits 1, and edits nothing, for a release that schemadiff check would refuse.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "version", Usage: "the `VERSION` to be released", DefaultText: "the next that the changes need"},
			&cli.BoolFlag{Name: "pr", Usage: "keep the edits in a release pull request, and leave the working tree alone"},
			&cli.BoolFlag{Name: "dry-run", Usage: "print the edits as a unified diff, and make none"},
		}, releaseFlags()...),
		Action: func(c *cli.Context) error { return runPrepare(c, env) },
	}
}

func runPrepare(c *cli.Context, env command.Env) (err error) {
	if c.Args().Present() {
		return command.Usagef(c, "prepare takes only flags; name the version with --version")
	}
	proposing := c.Bool("pr") && !c.Bool("dry-run")
	var client *github.Client
	if proposing || c.IsSet("repo") || c.IsSet("api-url") {
		if client, err = newGitHubClient(c, env, proposing); err != nil {
			return err
		}
	}
	request := releaseRequest(c, env, client)
	request.Version = c.String("version")
	w, err := workspace.Open(c.Context, request)
	if err != nil {
		return err
	}
	prepared, err := w.Prepare(c.Context, !c.Bool("pr"))
	if err != nil {
		return err
	}
	tellOf(env, w, prepared)
	var next release.Proposed
	if proposing {
		next, err = release.Propose(c.Context, w, prepared, client, stepOf(env))
	} else if prepared.Writing != nil {
		next.Tag, err = prepared.Plan.Version.Name, writeEdits(env, prepared, c.Bool("dry-run"))
	}
	err = cmp.Or(err, stepOf(env).SetOutputs(actions.Output{Name: "next-version", Value: next.Tag}, actions.Output{Name: "pull-request-url", Value: next.URL}))
	if prepared.Refused() {
		return cmp.Or(err, refuse(c, env, prepared.Plan))
	}
	return err
}

func writeEdits(env command.Env, prepared workspace.Preparation, dryRun bool) error {
	if !prepared.Writing.IsEmpty() {
		stepOf(env).Say("The next release is " + prepared.Plan.Version.Name + ".")
	}
	return applyOrShow(env, prepared.Writing, dryRun)
}

// tellOf says what a preparation has found, unless the gate's report is to say that.
func tellOf(env command.Env, w *workspace.Workspace, prepared workspace.Preparation) {
	if prepared.Refused() {
		return
	}
	step, writing, p := stepOf(env), prepared.Writing, prepared.Plan
	step.Warn(w.Warnings...)
	printRemarks(env, "", prepared.Notes.Remarks())
	switch {
	case writing == nil && p.Previous.Exists():
		step.Say("Nothing since " + p.Previous.Name + " needs an entry, so there is nothing to release. --version makes a release all the same.")
	case writing == nil:
		step.Say("Nothing needs an entry yet, so there is nothing to release. --version makes a release all the same.")
	case writing.IsEmpty():
		step.Say(p.Version.Name + " is prepared already, and only lacks its tag.")
	default:
		printRemarks(env, "", writing.Remarks)
	}
}
