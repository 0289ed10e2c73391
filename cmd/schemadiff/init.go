package main

import (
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
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// initCommand defines "schemadiff init".
func initCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:   "init",
		Usage:  "write " + config.File + " from the schemas that are found in this repository",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "dry-run", Usage: "print the config instead of writing it"}},
		Action: func(c *cli.Context) error { return runInit(c, env) },
	}
}

// runInit runs "schemadiff init". It searches the repository for schemas, and writes a starter config that lists them
// or, with --dry-run, prints it. It then lists the candidate files that it left out, with the reasons. It also warns if
// it cannot tell which tags are releases, as when they have several prefixes, since the user then has to configure
// that.
func runInit(c *cli.Context, env command.Env) error {
	if c.NArg() > 0 {
		return command.Usagef(c, "init takes no arguments")
	}
	root, err := git.Repo{Dir: env.Dir}.Root(c.Context)
	if err != nil {
		return err
	}
	repo := git.Repo{Dir: root}
	working, err := tree.Working(c.Context, repo)
	if err != nil {
		return err
	}
	proposals, passedOver, err := discover.NewFinder(repo).Propose(c.Context, working)
	if err != nil {
		return err
	}
	starter, err := config.Starter(proposals)
	if err != nil {
		return err
	}

	if c.Bool("dry-run") {
		if _, err := fmt.Fprint(env.Stdout, starter); err != nil {
			return err
		}
	} else {
		if err := createConfig(filepath.Join(root, config.File), starter); err != nil {
			return err
		}
		announceConfig(env, proposals)
	}

	for _, group := range passedOver {
		fmt.Fprintln(env.Stderr, text.Line("Passed over ("+group.Reason+"): "+text.Some(group.Paths, 5)+"."))
	}
	const guessTagPrefix = true
	if _, err := (versioning.History{Repo: repo}).Releases(c.Context, "", guessTagPrefix); err != nil {
		fmt.Fprintln(env.Stderr, text.Line("Still to do: "+err.Error()+"."))
	}
	return nil
}

// createConfig writes a new config file. It refuses to replace one that exists.
func createConfig(path, content string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists, and was left as it is; --dry-run prints what init would write", config.File)
	}
	return atomicfile.Write(path, []byte(content))
}

// announceConfig tells the user that the config was written, and which schemas it lists, apart from the ignored ones.
func announceConfig(env command.Env, proposals []config.Proposal) {
	listed := lists.Reject(proposals, func(proposal config.Proposal) bool { return proposal.Ignore })
	if len(listed) == 0 {
		fmt.Fprintf(env.Stderr, "Wrote %s. No schema was found, so list yours there.\n", config.File)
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
