package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/release/history"
	"github.com/schemarelease/schemarelease/internal/release/install"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// historyCommand defines "schemadiff history".
func historyCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name: "history",
		Usage: "review a series of releases: the bump each needed and got, what went when, " +
			"and the upgrades that need a stop",
		ArgsUsage: "[SOURCE...]",
		Description: "Each SOURCE is one release, and its version is taken from its name. " +
			"With no SOURCE, the releases are\n" +
			"the version tags of this repository.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "tags", Usage: "review the tags in `RANGE`: v3.0.0..v4.1.0, v3.0.0.. or ..v4.1.0"},
			&cli.StringFlag{
				Name:  "format",
				Value: string(report.FormatText),
				Usage: "write the report as `FORMAT`: text, markdown or json",
			},
			&cli.BoolFlag{Name: "all", Usage: "list every removal, and what a probe did not determine"},
			configFlag(),
			command.ProjectFlag(),
			command.ProbeFlag(),
		},
		Action: func(c *cli.Context) error { return runHistory(c, env) },
	}
}

// runHistory runs "schemadiff history". It compares each release in a series with the one before it, and prints the
// bump that each needed and got. The series is the SOURCE arguments or, without any, the repository's tags. Past
// releases cannot be changed, so no finding fails the command.
func runHistory(c *cli.Context, env command.Env) error {
	format, err := text.OneOf[report.Format]("--format", c.String("format"), "text", "markdown", "json")
	if err != nil {
		return command.UsageError(c, err, false)
	}
	reviewSeries := reviewTags
	if c.NArg() > 0 {
		reviewSeries = reviewSources
	}
	reviewed, err := reviewSeries(c, env)
	if err != nil {
		return err
	}

	all := c.Bool("all")
	if all {
		reviewed = reviewed.InFull()
	}
	switch format {
	case report.FormatJSON:
		err = report.WriteJSON(env.Stdout, reviewed)
	case report.FormatMarkdown:
		_, err = io.WriteString(env.Stdout, reviewed.Markdown(all))
	default:
		_, err = io.WriteString(env.Stdout, reviewed.Text(all))
	}
	return err
}

// reviewSources builds the report of "schemadiff history SOURCE...", where each argument is the schema of one release.
func reviewSources(c *cli.Context, env command.Env) (history.History, error) {
	if c.IsSet("tags") {
		return history.History{}, command.Usagef(c, "history takes sources or --tags, not both")
	}
	if c.NArg() < 2 {
		return history.History{}, command.Usagef(c, "history takes at least two sources, one for each release")
	}
	cfg, err := loadConfig(c, env)
	if err != nil {
		return history.History{}, err
	}
	// Today's kubernetes.versions says nothing of what those releases supported.
	comparer := install.Comparer(sourceComparer(c, env, cfg), kuberelease.Releases{})
	return history.OfSources(c.Context, env.Sources(), c.Args().Slice(), comparer, cfg, env.Now())
}

// reviewTags builds the report of "schemadiff history" from the repository's version tags: all of them, or the range
// that --tags gives. A prefix in that range, as in "sdk/v4.0.0..", also chooses the project.
func reviewTags(c *cli.Context, env command.Env) (history.History, error) {
	within, err := history.ParseRange(c.String("tags"))
	if err != nil {
		return history.History{}, err
	}
	options, err := planOptions(c, env, within.Prefixed())
	if err != nil {
		return history.History{}, err
	}
	return history.OfTags(c.Context, git.Repo{Dir: env.Dir}, within, options, env.Now())
}
