package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/release/starter"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// initCommand defines "schemadiff init".
func initCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:   "init",
		Usage:  "write " + config.File + " from this repository's schemas and recent releases",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "dry-run", Usage: "print the config instead of writing it"}},
		Action: func(c *cli.Context) error { return runInit(c, env) },
	}
}

// runInit runs "schemadiff init". It searches the repository for schemas, learns its policy from its releases, and writes
// a starter config with both or, with --dry-run, prints it. It then lists the candidate files that it left out, with the
// reasons, and what the user still has to do.
func runInit(c *cli.Context, env command.Env) error {
	if c.NArg() > 0 {
		return command.Usagef(c, "init takes no arguments")
	}
	root, err := git.Repo{Dir: env.Dir}.Root(c.Context)
	if err != nil {
		return err
	}
	repo := git.Repo{Dir: root}
	path := filepath.Join(root, config.File)
	isDryRun := c.Bool("dry-run")
	if _, err := os.Lstat(path); err == nil && !isDryRun {
		return fmt.Errorf("%s already exists, and was left as it is; --dry-run prints what init would write", config.File)
	}

	found, err := starter.For(c.Context, repo)
	if err != nil {
		return err
	}
	notes, err := findNotes(c.Context, repo)
	if err != nil {
		return err
	}
	content, err := config.Starter(found.Schemas, found.Policy, notes.unusualChangelog())
	if err != nil {
		return err
	}

	if isDryRun {
		if _, err := fmt.Fprint(env.Stdout, content); err != nil {
			return err
		}
	} else {
		if err := atomicfile.Write(path, []byte(content)); err != nil {
			return err
		}
		announceConfig(env, found.Schemas)
	}

	for _, group := range found.PassedOver {
		fmt.Fprintln(env.Stderr, text.Line("Passed over ("+group.Reason+"): "+text.Some(group.Paths, 5)+"."))
	}
	if len(found.PassedOver) > 0 {
		fmt.Fprintln(env.Stderr, `What was passed over is not checked. To check any of it, list it under "schemas".`)
	}
	if found.Learnt != "" {
		fmt.Fprintln(env.Stderr, text.Line(found.Learnt))
	}
	notes.announce(env)
	announceToDo(c.Context, env, repo, found.Schemas)
	return nil
}

// announceToDo ends "schemadiff init" with what the user still has to configure. That is each schema whose command
// failed, and which the new config therefore has only as a comment. It is also the choice of the release tags, if those
// cannot be guessed, as when they have several prefixes.
func announceToDo(ctx context.Context, env command.Env, repo git.Repo, proposals []config.Proposal) {
	for _, proposal := range proposals {
		if proposal.Disabled {
			fmt.Fprintln(env.Stderr, text.Line("Still to do: the schema "+proposal.Name+" is only a comment. "+proposal.Remark))
		}
	}

	const guessTagPrefix = true
	if _, err := (versioning.History{Repo: repo}).Releases(ctx, "", guessTagPrefix); err != nil {
		fmt.Fprintln(env.Stderr, text.Line("Still to do: "+err.Error()+"."))
	}
}

// announceConfig tells the user that the config was written, and which schemas it lists, apart from those not in use.
func announceConfig(env command.Env, proposals []config.Proposal) {
	listed := lists.Reject(proposals, func(proposal config.Proposal) bool { return proposal.Ignore || proposal.Disabled })
	switch {
	case len(proposals) == 0:
		fmt.Fprintf(env.Stderr, "Wrote %s. No schema was found, so list yours there.\n", config.File)
		return
	case len(listed) == 0:
		fmt.Fprintf(env.Stderr, "Wrote %s.\n", config.File)
		return
	}

	fmt.Fprintf(env.Stderr, "Wrote %s with %s:\n", config.File, text.Count(len(listed), "schema"))
	for _, proposal := range listed {
		fmt.Fprintln(env.Stderr, text.Line("  "+proposal.Name+": "+proposal.Where()))
		if proposal.Remark != "" {
			fmt.Fprintln(env.Stderr, text.Line("    "+proposal.Remark))
		}
	}
}
