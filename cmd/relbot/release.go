package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/bot/release"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// releaseCommand defines "relbot release".
func releaseCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "release",
		Usage: "create or update a tag's GitHub release, or tag and release a merged release pull request",
		Description: "It is safe to repeat, and keeps any text that others have put in the release. A backport or a\n" +
			"pre-release never becomes Latest. The token comes from GITHUB_TOKEN or GH_TOKEN.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{
				Name:        "tag",
				Usage:       "the `TAG` to release, such as v1.2.3",
				DefaultText: "the one that started the workflow, or that of the merged release pull request",
			},
			&cli.BoolFlag{
				Name:               "draft",
				Usage:              "make a new release a draft; --draft=false publishes a draft",
				DisableDefaultText: true,
			},
			dryRunFlag(),
		}, releaseFlags()...),
		Action: func(c *cli.Context) error { return runRelease(c, env) },
	}
}

// runRelease runs "relbot release", which creates or updates the GitHub release for the tag that --tag names, or whose
// push started the workflow. Without such a tag, it looks for the last merged release pull request (see "relbot prepare
// --pr"), and tags and releases that.
func runRelease(c *cli.Context, env command.Env) error {
	if c.Args().Present() {
		return command.Usagef(c, "release takes only flags; name the tag with --tag")
	}
	tag, err := tagToRelease(c, env)
	if err != nil {
		return err
	}
	client, err := newGitHubClient(c, env, !c.Bool("dry-run"))
	if err != nil {
		return err
	}
	request := releaseRequest(c, env, client)
	request.Offline = request.Offline || client == nil

	if tag.Exists() {
		return releaseTag(c, env, request, tag)
	}
	if client == nil || !client.HasToken() {
		return command.Usagef(c, "name the tag with --tag, or set GITHUB_TOKEN to look for a merged release pull request")
	}
	merged, err := release.FindMerged(c.Context, request, client, tag, releaseVisibility(c))
	if err != nil {
		return err
	}
	return releaseMerged(c, env, client, merged)
}

// releaseTag creates or updates the GitHub release for a given tag. If the clone lacks the tag, a draft or a dry run
// uses HEAD instead. Any other run then fails, unless a merged release pull request has prepared exactly this version,
// in which case its merge is tagged and released.
func releaseTag(c *cli.Context, env command.Env, request workspace.Request, tag versioning.Tag) error {
	client := request.GitHub
	allowUntagged := c.Bool("dry-run") || c.Bool("draft")
	composed, warnings, err := release.Compose(c.Context, request, tag, allowUntagged)
	if errors.Is(err, release.ErrNoTag) {
		merged, mergedErr := release.FindMerged(c.Context, request, client, tag, releaseVisibility(c))
		if mergedErr == nil && merged.Tag.Name == tag.Name {
			return releaseMerged(c, env, client, merged)
		}
	}
	actionsStep(env).Warn(warnings...)
	if err != nil {
		return err
	}

	// If the tag's push started this workflow, there is no need to ask GitHub whether it has the tag.
	composed.Pushed = env.Getenv("GITHUB_REF") == "refs/tags/"+tag.Name
	return publish(c, env, client, composed)
}

// releaseMerged releases what a merged release pull request has prepared. It checks the release again, since the branch
// may have changed before the merge. If the check passes, it tags the merge commit and writes the GitHub release, and
// otherwise it prints why and fails the command. If merged.NothingToDo gives a reason to do nothing, it only logs that.
func releaseMerged(c *cli.Context, env command.Env, client *github.Client, merged release.Merged) error {
	step := actionsStep(env)
	if merged.NothingToDo != "" {
		step.Say(merged.NothingToDo)
		return nil
	}

	composed, refusal, warnings, err := merged.Review(c.Context)
	step.Warn(warnings...)
	if err != nil {
		return err
	}
	if refusal != nil {
		step.Fail(refusal.Sentences...)
		if refusal.Gate != nil {
			return reportRefusal(c, env, refusal.Gate)
		}
		return command.ErrFailed
	}

	if !c.Bool("dry-run") {
		made, err := merged.MakeTag(c.Context)
		if err != nil {
			return err
		}
		if made {
			step.Say(fmt.Sprintf("Tagged %.12s as %s.", composed.Commit, composed.Tag.Name))
		}
	}
	return publish(c, env, client, composed)
}

// publish creates or updates the release on GitHub, and sets the step's outputs. A dry run prints its text instead.
func publish(c *cli.Context, env command.Env, client *github.Client, composed release.Composed) error {
	if c.Bool("dry-run") {
		preview := strings.ReplaceAll(composed.Preview(), "\t", "    ")
		_, err := fmt.Fprint(env.Stdout, text.Lines(preview))
		return err
	}

	written, outcome, err := composed.Publish(c.Context, client, releaseVisibility(c))
	if err != nil {
		return err
	}
	step := actionsStep(env)
	step.Say(outcome + ": " + written.URL)
	return step.SetOutputs(
		actions.Output{Name: "release-url", Value: written.URL},
		actions.Output{Name: "tag", Value: composed.Tag.Name},
		actions.Output{Name: "draft", Value: strconv.FormatBool(written.Draft)},
	)
}

// tagToRelease is the tag that --tag names, or else the one whose push started the workflow.
// It is the zero Tag when there is neither.
func tagToRelease(c *cli.Context, env command.Env) (versioning.Tag, error) {
	if c.IsSet("tag") {
		return versioning.ParseVersion(c.String("tag"))
	}
	if pushed, isTag := strings.CutPrefix(env.Getenv("GITHUB_REF"), "refs/tags/"); isTag {
		return versioning.ParseVersion(pushed)
	}
	return versioning.Tag{}, nil
}

// releaseVisibility reads --draft, which has three states. --draft makes a new release a draft, and --draft=false
// publishes an existing draft. Without the flag, a new release is published and an existing draft stays a draft.
func releaseVisibility(c *cli.Context) release.Visibility {
	switch {
	case c.Bool("draft"):
		return release.Draft
	case c.IsSet("draft"):
		return release.Published
	}
	return release.AsItIs
}
