package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/specs"
	"github.com/schemarelease/schemarelease/internal/report/matrix"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// defaultColumns is as many releases as fit a terminal beside the names.
const defaultColumns = 6

func matrixCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "matrix",
		Usage: "show kinds or fields by Kubernetes release",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "versions", Usage: "show `RELEASES`, such as 1.32-1.37 (default: the config's, or the newest six)"},
			&cli.IntFlag{Name: "latest", Usage: "show the newest `N` releases", DefaultText: "none"},
			&cli.StringSliceFlag{Name: "kind", Usage: "show every version of `KIND`, such as CronJob, or only batch/v1/CronJob"},
			&cli.StringSliceFlag{Name: "field", Usage: "show the field at `PATH`, such as spec.trafficDistribution or 'spec.*'"},
			&cli.BoolFlag{Name: "changed", Usage: "show only the rows that differ between the releases"},
			&cli.StringFlag{Name: "provider", Usage: "show the resources in a Pulumi Kubernetes provider's `SCHEMA`, and the kinds that it lacks"},
			&cli.StringSliceFlag{Name: "spec", Usage: "read OpenAPI specs instead of the built-in table: one or more of `FILE` or RELEASE=FILE"},
			&cli.BoolFlag{Name: "supported", Usage: "list the supported releases, by default the newest three, with their end-of-life dates"},
			&cli.StringFlag{Name: "format", Value: string(matrix.FormatText), Usage: "write the matrix as `FORMAT`: " + text.List(matrix.FormatNames(), "or")},
			&cli.StringFlag{Name: "update", Usage: "write it between the markers in the Markdown `FILE`"},
			&cli.BoolFlag{Name: "check", Usage: "with --update, change nothing and exit 1 if the file is out of date"},
			configFlag(),
		},
		Action: func(c *cli.Context) error { return runMatrix(c, env) },
	}
}

func runMatrix(c *cli.Context, env command.Env) error {
	format, err := matrix.ParseFormat(c.String("format"))
	if err := cmp.Or(err, checkMatrixFlags(c, format)); err != nil {
		return err
	}
	built, err := buildMatrix(c, env)
	switch {
	case err != nil:
		return err
	case c.IsSet("update"):
		return updateMarked(c, env, built)
	}
	return built.Write(env.Stdout, format, env.Color())
}

func checkMatrixFlags(c *cli.Context, format matrix.Format) error {
	for _, pair := range [][2]string{
		{"versions", "latest"}, {"provider", "field"}, {"spec", "latest"},
		{"supported", "kind"}, {"supported", "field"}, {"supported", "changed"}, {"supported", "provider"}, {"supported", "spec"},
	} {
		if c.IsSet(pair[0]) && c.IsSet(pair[1]) {
			return command.Usagef(c, "--%s and --%s cannot be used together", pair[0], pair[1])
		}
	}
	switch {
	case c.NArg() > 0 && !c.IsSet("spec"):
		return command.Usagef(c, "matrix takes only flags, and got %q; name a kind with --kind, or specs with --spec", c.Args().First())
	case c.IsSet("latest") && c.Int("latest") < 1:
		return command.Usagef(c, "--latest takes a number from 1 up")
	case c.Bool("check") && !c.IsSet("update"):
		return command.Usagef(c, "--check needs --update FILE")
	case c.IsSet("update") && c.IsSet("format") && format != matrix.FormatMarkdown:
		return command.Usagef(c, "--update writes Markdown, not %s", format)
	}
	return nil
}

func buildMatrix(c *cli.Context, env command.Env) (matrix.Matrix, error) {
	reader := env.Sources()
	table, err := matrixTable(c, reader)
	if err != nil {
		return matrix.Matrix{}, err
	}
	releases, err := matrixReleases(c, env, table)
	if err != nil {
		return matrix.Matrix{}, err
	}
	if c.Bool("supported") {
		return matrix.Supported(table, releases), nil
	}
	query := matrix.Query{
		Releases: releases, Kinds: splitCommas(c.StringSlice("kind")), Fields: splitCommas(c.StringSlice("field")),
		Changed: c.Bool("changed"), FromSpecs: c.IsSet("spec"),
	}
	if c.IsSet("provider") {
		if query.Provider, err = compare.LoadAll(c.Context, reader, []string{c.String("provider")}); err != nil {
			return matrix.Matrix{}, err
		}
		if format := query.Provider.Format; format != schema.Pulumi {
			return matrix.Matrix{}, fmt.Errorf("%s: this is %s, and --provider reads %s", c.String("provider"), format.Describe(), schema.Pulumi.Describe())
		}
	}
	return matrix.Build(table, query)
}

// matrixTable takes the arguments as more specs, which is what a shell makes of --spec specs/*.json.
func matrixTable(c *cli.Context, reader *source.Reader) (*k8sversions.Table, error) {
	if !c.IsSet("spec") {
		return k8sversions.Embedded(), nil
	}
	var all []k8sversions.Spec
	for _, argument := range slices.Concat(c.StringSlice("spec"), c.Args().Slice()) {
		spec, err := specs.Read(c.Context, reader, argument)
		if err != nil {
			return nil, err
		}
		all = append(all, spec)
	}
	return k8sversions.Build(all)
}

func matrixReleases(c *cli.Context, env command.Env, table *k8sversions.Table) (k8sversions.Releases, error) {
	asked, err := releasesFlag(c, "versions")
	switch {
	case err != nil:
		return asked, err
	case c.IsSet("spec"):
		if asked = cmp.Or(asked, table.Specs).And(table.Specs); asked.IsEmpty() {
			err = fmt.Errorf("--versions names none of the specs' releases, which are %s", table.Specs)
		}
		return asked, err
	case c.IsSet("latest"):
		return k8sversions.Latest(c.Int("latest")), nil
	}
	count := defaultColumns
	if c.Bool("supported") {
		count = k8sversions.DefaultSupported
	}
	cfg, err := config.LoadFromDisk(c.Context, env.Dir, c.String("config"))
	return cmp.Or(asked, cfg.Kubernetes.Versions.Releases, k8sversions.Latest(count)), err
}

func splitCommas(values []string) []string {
	return strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })
}

func updateMarked(c *cli.Context, env command.Env, built matrix.Matrix) error {
	name := c.String("update")
	changes, err := built.Update(name, env.Path(name), !c.Bool("check"))
	switch {
	case err != nil:
		return err
	case len(changes) == 0:
		fmt.Fprintln(env.Stderr, text.Line(name+" is up to date."))
	case c.Bool("check"):
		fmt.Fprintln(env.Stdout, text.Line(name+" is out of date. Run this command without --check to make these changes:"))
		for _, change := range changes {
			fmt.Fprintln(env.Stdout, text.Line(change))
		}
		return command.ErrFailed
	default:
		fmt.Fprintln(env.Stderr, text.Line("Updated "+name+"."))
	}
	return nil
}
