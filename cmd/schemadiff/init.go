package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

func initCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:   "init",
		Usage:  "write " + config.File + " from the schemas that are found in this repository",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "dry-run", Usage: "print the config instead of writing it"}},
		Action: func(c *cli.Context) error { return runInit(c, env) },
	}
}

func runInit(c *cli.Context, env command.Env) error {
	if c.NArg() > 0 {
		return command.Usagef(c, "init takes no arguments")
	}
	root, err := git.Repo{Dir: env.Dir}.Root(c.Context)
	if err != nil {
		return err
	}
	working, err := tree.Working(c.Context, git.Repo{Dir: root})
	if err != nil {
		return err
	}
	proposals, passedOver, err := discover.NewFinder(git.Repo{Dir: root}).Propose(c.Context, working)
	if err != nil {
		return err
	}
	starter, err := config.Starter(proposals)
	switch {
	case err != nil:
	case c.Bool("dry-run"):
		_, err = fmt.Fprint(env.Stdout, starter)
	default:
		if err = createConfig(filepath.Join(root, config.File), starter); err == nil {
			announceConfig(env, proposals)
		}
	}
	if err != nil {
		return err
	}
	for _, group := range passedOver {
		fmt.Fprintln(env.Stderr, text.Line("Passed over ("+group.Reason+"): "+text.Some(group.Paths, 5)+"."))
	}
	if _, err := (versioning.History{Repo: git.Repo{Dir: root}}).Releases(c.Context, "", true); err != nil {
		fmt.Fprintln(env.Stderr, text.Line("Still to do: "+err.Error()+"."))
	}
	return nil
}

func createConfig(path, content string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists, and was left as it is; --dry-run prints what init would write", config.File)
	}
	return atomicfile.Write(path, []byte(content))
}

func announceConfig(env command.Env, proposals []config.Proposal) {
	proposals = slices.DeleteFunc(proposals, func(proposal config.Proposal) bool { return proposal.Ignore })
	if len(proposals) == 0 {
		fmt.Fprintf(env.Stderr, "Wrote %s. No schema was found, so list yours there.\n", config.File)
		return
	}
	fmt.Fprintf(env.Stderr, "Wrote %s with %s:\n", config.File, text.Count(len(proposals), "schema"))
	for _, proposal := range proposals {
		fmt.Fprintln(env.Stderr, text.Line("  "+proposal.Name+": "+proposal.Where()))
		if proposal.Remark != "" {
			fmt.Fprintln(env.Stderr, text.Line("    "+proposal.Remark))
		}
	}
}
