package main

import (
	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/guide"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
)

func guideCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "guide",
		Usage: "write the upgrade guide for a range of releases, or for two schemas",
		Description: "It tells users, resource by resource, what breaks and what to write instead. Writing to the\n" +
			"same file again keeps what was added, edited or deleted by hand. The guide for another range is not replaced.",
		Flags: append(rangeFlags(),
			&cli.StringFlag{Name: "to", Usage: "end at `REF` (default: HEAD)"},
			&cli.StringFlag{Name: "old", TakesFile: true, Usage: "compare `SOURCE` with --new, not the repository's releases"},
			&cli.StringFlag{Name: "new", TakesFile: true, Usage: "the `SOURCE` to compare --old with"},
			&cli.StringFlag{Name: "output", TakesFile: true, Usage: "write or update `FILE`", DefaultText: "standard output"},
			&cli.BoolFlag{Name: "replace", Usage: "update the --output file even if it is the guide for another range"},
		),
		Action: func(c *cli.Context) error { return runGuide(c, env) },
	}
}

func runGuide(c *cli.Context, env command.Env) error {
	g, err := readGuide(c, env)
	if err != nil {
		return err
	}
	printRemarks(env, "warning: ", g.Warnings)
	name := c.String("output")
	if name == "" || name == "-" {
		written, _, err := g.Into(name, nil)
		if err == nil {
			_, err = env.Stdout.Write(written)
		}
		return err
	}
	var earlier []byte
	if !atomicfile.IsStream(env.Path(name)) {
		if earlier, err = tree.Disk(env.Dir).ReadFile(c.Context, name); err != nil {
			return err
		}
	}
	g.Replaces = c.Bool("replace")
	written, remarks, err := g.Into(name, earlier)
	if err != nil {
		return err
	}
	if err := atomicfile.Output(env.Path(name), written); err != nil {
		return err
	}
	printRemarks(env, "", append(remarks, "Wrote "+name+"."))
	return nil
}

func readGuide(c *cli.Context, env command.Env) (*guide.Guide, error) {
	before, after := c.String("old"), c.String("new")
	switch {
	case c.Args().Present():
		return nil, command.Usagef(c, "guide takes only flags, not %q", c.Args().First())
	case (before == "") != (after == ""):
		return nil, command.Usagef(c, "--old and --new go together")
	case before != "" && (c.IsSet("from") || c.IsSet("to")):
		return nil, command.Usagef(c, "give --from and --to, or --old and --new, but not both")
	case before == "":
		w, err := openWorkspace(c, env)
		if err != nil {
			return nil, err
		}
		return guide.OfReleases(c.Context, w)
	}
	cfg, err := config.LoadFromDisk(c.Context, env.Dir, c.String("config"))
	if err != nil {
		return nil, err
	}
	comparer := probe.Options{Config: cfg, Log: env.Stderr}.Comparer(c.Bool("probe"))
	return guide.OfSources(c.Context, env.Sources(), before, after, comparer, cfg, policy.Options{Now: env.Now()})
}
