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
	"github.com/schemarelease/schemarelease/internal/release/install"
)

// guideCommand defines "relbot guide".
func guideCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "guide",
		Usage: "write the upgrade guide for a range of releases, or for two schemas",
		Description: "It tells users, resource by resource, what breaks and what to write instead. Writing to the\n" +
			"same file again keeps what was added, edited or deleted by hand. " +
			"The guide for another range is not replaced.",
		Flags: append(rangeFlags(),
			&cli.StringFlag{Name: "to", Usage: "end at `REF` (default: HEAD)"},
			&cli.StringFlag{
				Name:      "old",
				TakesFile: true,
				Usage:     "compare `SOURCE` with --new, not the repository's releases",
			},
			&cli.StringFlag{Name: "new", TakesFile: true, Usage: "the `SOURCE` to compare --old with"},
			&cli.StringFlag{
				Name:        "output",
				TakesFile:   true,
				Usage:       "write or update `FILE`",
				DefaultText: "standard output",
			},
			&cli.BoolFlag{Name: "replace", Usage: "update the --output file even if it is the guide for another range"},
			&cli.BoolFlag{
				Name:        "front-matter",
				Usage:       "open the guide with the Terraform registry's front matter, unless it has some",
				DefaultText: "for a Terraform provider's new file in docs/guides or templates/guides",
			},
		),
		Action: func(c *cli.Context) error { return runGuide(c, env) },
	}
}

// runGuide makes the upgrade guide, and prints it or writes it to the file that --output names.
func runGuide(c *cli.Context, env command.Env) error {
	if err := checkGuideFlags(c); err != nil {
		return err
	}
	g, err := makeGuide(c, env)
	if err != nil {
		return err
	}
	printWarnings(env, g.Warnings...)

	name := c.String("output")
	if name != "" && name != "-" {
		return writeGuideFile(c, env, g, name)
	}
	g.AddsFrontMatter = c.Bool("front-matter")
	// Into merges the guide with an earlier version of its file, and standard output has none.
	written, _, err := g.Into(name, nil)
	if err != nil {
		return err
	}
	_, err = env.Stdout.Write(written)
	return err
}

// checkGuideFlags gives a usage error for arguments and flags that "relbot guide" does not take together.
func checkGuideFlags(c *cli.Context) error {
	hasOld := c.String("old") != ""
	hasNew := c.String("new") != ""
	switch {
	case c.Args().Present():
		return command.Usagef(c, "guide takes only flags, not %q", c.Args().First())
	case hasOld != hasNew:
		return command.Usagef(c, "--old and --new go together")
	case hasOld && (c.IsSet("from") || c.IsSet("to")):
		return command.Usagef(c, "give --from and --to, or --old and --new, but not both")
	}
	return nil
}

// makeGuide makes the guide for a range of the repository's releases or, with --old and --new, for those two sources.
func makeGuide(c *cli.Context, env command.Env) (*guide.Guide, error) {
	if c.String("old") == "" {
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
	before := c.String("old")
	after := c.String("new")
	comparer := probe.Options{Config: cfg, Log: env.Stderr}.Comparer(c.Bool("probe"))
	comparer = install.Comparer(comparer, cfg.Kubernetes.Versions.Releases)
	return guide.OfSources(c.Context, env.Sources(), before, after, comparer, cfg, policy.Options{Now: env.Now()})
}

// writeGuideFile writes the guide to a file, and keeps what people have edited in an earlier version of that file.
// A stream such as /dev/stdout has no earlier version, and is not read.
func writeGuideFile(c *cli.Context, env command.Env, g *guide.Guide, name string) (err error) {
	var earlier []byte
	if !atomicfile.IsStream(env.Path(name)) {
		earlier, err = tree.Disk(env.Dir).ReadFile(c.Context, name)
		if err != nil {
			return err
		}
	}

	g.AddsFrontMatter = len(earlier) == 0 && g.IsRegistryPage(env.Path(name))
	if c.IsSet("front-matter") {
		g.AddsFrontMatter = c.Bool("front-matter")
	}
	g.Replaces = c.Bool("replace") // Without this, Into refuses a file that is the guide for other releases.
	written, remarks, err := g.Into(name, earlier)
	if err != nil {
		return err
	}
	if err := atomicfile.Output(env.Path(name), written); err != nil {
		return err
	}
	printRemarks(env, remarks...)
	printRemarks(env, "Wrote "+name+".")
	return nil
}
