package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/release/history"
	"github.com/schemarelease/schemarelease/internal/release/support"
	"github.com/schemarelease/schemarelease/internal/report/matrix"
)

// supportCommand defines "schemadiff k8s support".
func supportCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "support",
		Usage: "show which Kubernetes versions each of this project's releases installs on, and which it declares",
		Flags: append([]cli.Flag{
			&cli.StringFlag{
				Name:  "tags",
				Usage: "show every release in `RANGE`: v3.0.0..v4.1.0, v3.0.0.. or .. (default: the last patch of six lines)",
			},
			&cli.BoolFlag{Name: "grid", Usage: "show a column for each Kubernetes version, in place of ranges"},
			&cli.StringSliceFlag{Name: "versions", Usage: "give the grid the columns `RELEASES`, such as 1.30-1.37"},
			configFlag(),
			command.ProjectFlag(),
		}, tableFlags()...),
		Action: func(c *cli.Context) error { return runSupport(c, env) },
	}
}

// runSupport runs "schemadiff k8s support". It builds the table of the Kubernetes versions that each of the project's
// releases installs on. It prints that or, with --update, writes it into a Markdown file.
func runSupport(c *cli.Context, env command.Env) error {
	format, err := tableFormat(c)
	if err != nil {
		return err
	}
	if c.NArg() > 0 {
		return command.Usagef(c, "support takes only flags, and got %q; name releases with --tags", c.Args().First())
	}
	layout, err := supportLayout(c)
	if err != nil {
		return err
	}
	request, err := supportRequest(c, env)
	if err != nil {
		return err
	}

	if isShallow, _ := request.Repo.IsShallow(c.Context); isShallow { // Outside a repository, the next step says so.
		fmt.Fprintln(env.Stderr, `Warning: the clone is shallow, so releases may be missing. "git fetch --tags" brings them.`)
	}

	if !c.IsSet("update") {
		table, err := matrix.BuildSupport(c.Context, request, layout, "")
		if err != nil {
			return err
		}
		return table.Write(env.Stdout, format, env.Color())
	}

	document, err := documentToUpdate(c, env, matrix.SupportBlock)
	if err != nil {
		return err
	}
	table, err := matrix.BuildSupport(c.Context, request, layout, document.Content)
	if err != nil {
		return fmt.Errorf("%s: %w", c.String("update"), err)
	}
	for _, warning := range slices.Concat(table.Warnings(), table.Unchecked()) {
		fmt.Fprintln(env.Stderr, text.Line("Warning: "+warning.String()))
	}
	return updateDocument(c, env, document, table.BlockMarkdown())
}

// supportLayout reads the flags that shape the table of "schemadiff k8s support". The table shows ranges of Kubernetes
// versions, or is a grid with a column for each version. --versions names those columns, and so implies --grid.
func supportLayout(c *cli.Context) (matrix.SupportLayout, error) {
	versions, err := releasesFlag(c, "versions")
	isGrid := c.Bool("grid") || c.IsSet("versions")
	return matrix.SupportLayout{Tags: c.String("tags"), Grid: isGrid, Versions: versions}, err
}

// supportRequest returns the repository and the project whose releases "schemadiff k8s support" lists. A tag's prefix
// in --tags can choose the project, as "sdk/" does in "sdk/v4.0.0..". The range's versions are not used here: they only
// choose which rows the table shows.
func supportRequest(c *cli.Context, env command.Env) (support.Request, error) {
	within, err := history.ParseRange(c.String("tags"))
	if err != nil {
		return support.Request{}, err
	}
	tagWithPrefix := within.Prefixed()
	options, err := planOptions(c, env, tagWithPrefix)
	return support.Request{Repo: git.Repo{Dir: env.Dir}, Options: options}, err
}
