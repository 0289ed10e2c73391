package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/specs"
	"github.com/schemarelease/schemarelease/internal/report/matrix"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// defaultColumns is as many releases as fit a terminal beside the names.
const defaultColumns = 6

// matrixCommand defines "schemadiff k8s matrix".
func matrixCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "matrix",
		Usage: "show kinds or fields by Kubernetes release",
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{
				Name:  "versions",
				Usage: "show `RELEASES`, such as 1.32-1.37 (default: the config's, or the newest six)",
			},
			&cli.IntFlag{Name: "latest", Usage: "show the newest `N` releases", DefaultText: "none"},
			&cli.StringSliceFlag{
				Name:  "kind",
				Usage: "show every version of `KIND`, such as CronJob, or only batch/v1/CronJob",
			},
			&cli.StringSliceFlag{
				Name:  "field",
				Usage: "show the field at `PATH`, such as spec.trafficDistribution or 'spec.*'",
			},
			&cli.BoolFlag{Name: "changed", Usage: "show only the rows that differ between the releases"},
			&cli.StringFlag{
				Name:  "provider",
				Usage: "show the resources in a Pulumi Kubernetes provider's `SCHEMA`, and the kinds that it lacks",
			},
			&cli.StringSliceFlag{
				Name:  "spec",
				Usage: "read OpenAPI specs instead of the built-in table: one or more of `FILE` or RELEASE=FILE",
			},
			&cli.BoolFlag{
				Name:  "supported",
				Usage: "list the supported releases, by default the newest three, with their end-of-life dates",
			},
			configFlag(),
		}, tableFlags()...),
		Action: func(c *cli.Context) error { return runMatrix(c, env) },
	}
}

// runMatrix builds the table of what each Kubernetes release serves.
// It prints that or, with --update, writes it into a Markdown file.
func runMatrix(c *cli.Context, env command.Env) error {
	format, err := tableFormat(c)
	if err != nil {
		return err
	}
	if err := checkMatrixFlags(c); err != nil {
		return err
	}
	built, err := buildMatrix(c, env)
	if err != nil {
		return err
	}

	if !c.IsSet("update") {
		return built.Write(env.Stdout, format, env.Color())
	}
	document, err := documentToUpdate(c, env, built.Block())
	if err != nil {
		return err
	}
	return updateDocument(c, env, document, built.Markdown())
}

// conflictingMatrixFlags are the pairs of flags that "schemadiff k8s matrix" does not take together.
var conflictingMatrixFlags = []struct{ first, second string }{
	{"versions", "latest"},
	{"provider", "field"},
	{"spec", "latest"},
	{"supported", "kind"},
	{"supported", "field"},
	{"supported", "changed"},
	{"supported", "provider"},
	{"supported", "spec"},
}

// checkMatrixFlags gives a usage error for arguments and flags that "schemadiff k8s matrix" does not take.
func checkMatrixFlags(c *cli.Context) error {
	for _, pair := range conflictingMatrixFlags {
		if c.IsSet(pair.first) && c.IsSet(pair.second) {
			return command.Usagef(c, "--%s and --%s cannot be used together", pair.first, pair.second)
		}
	}

	switch {
	case c.NArg() > 0 && !c.IsSet("spec"):
		return command.Usagef(c, "matrix takes only flags, and got %q; name a kind with --kind, or specs with --spec",
			c.Args().First())
	case c.IsSet("latest") && c.Int("latest") < 1:
		return command.Usagef(c, "--latest takes a number from 1 up")
	}
	return nil
}

// buildMatrix builds the table that "schemadiff k8s matrix" prints. With --supported, it lists Kubernetes releases and
// their end-of-life dates. Otherwise it shows which releases serve each kind, field, or resource of a Pulumi provider.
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

	provider, err := providerFlag(c, reader)
	if err != nil {
		return matrix.Matrix{}, err
	}
	return matrix.Build(table, matrix.Query{
		Releases:  releases,
		Kinds:     splitCommas(c.StringSlice("kind")),
		Fields:    splitCommas(c.StringSlice("field")),
		Changed:   c.Bool("changed"),
		FromSpecs: c.IsSet("spec"),
		Provider:  provider,
	})
}

// providerFlag loads the Pulumi schema that --provider names. It gives nil without that flag.
func providerFlag(c *cli.Context, reader *source.Reader) (*schema.Schema, error) {
	if !c.IsSet("provider") {
		return nil, nil
	}
	spec := c.String("provider")
	provider, err := compare.LoadAll(c.Context, reader, []string{spec})
	if err != nil {
		return nil, err
	}
	if provider.Format != schema.Pulumi {
		return nil, fmt.Errorf("%s: this is %s, and --provider reads %s",
			spec, provider.Format.Describe(), schema.Pulumi.Describe())
	}
	return provider, nil
}

// matrixTable returns the data on which APIs each Kubernetes release serves: the built-in table, or one that is built
// from the OpenAPI specs that --spec names. Positional arguments count as further specs, because a shell expands
// "--spec specs/*.json" to one flag value followed by arguments.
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

// matrixReleases picks the Kubernetes releases that "schemadiff k8s matrix" shows. With --spec, those are the releases
// of the given OpenAPI specs (table.Specs), narrowed to --versions if that is set. Otherwise the first of these
// applies: --latest, --versions, the config's kubernetes.versions, and the newest few releases.
func matrixReleases(c *cli.Context, env command.Env, table *k8sversions.Table) (kuberelease.Releases, error) {
	asked, err := releasesFlag(c, "versions")
	if err != nil {
		return asked, err
	}
	if c.IsSet("spec") {
		shown := cmp.Or(asked, table.Specs).And(table.Specs)
		if shown.IsEmpty() {
			return shown, fmt.Errorf("--versions names none of the specs' releases, which are %s", table.Specs)
		}
		return shown, nil
	}
	if c.IsSet("latest") {
		return k8sversions.Latest(c.Int("latest")), nil
	}

	cfg, err := loadConfig(c, env)
	if err != nil {
		return asked, err
	}
	newest := k8sversions.Latest(defaultColumns)
	if c.Bool("supported") {
		newest = k8sversions.Latest(k8sversions.DefaultSupported)
	}
	return cmp.Or(asked, cfg.Kubernetes.Versions.Releases, newest), nil
}

// splitCommas splits the values of a repeated flag at commas and spaces, so that "a,b" and "c" give a, b and c.
func splitCommas(values []string) []string {
	return strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })
}
