package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/report/matrix"
)

// tableFlags returns the flags with which "schemadiff k8s matrix" and "schemadiff k8s support" say where their table goes.
func tableFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name:  "format",
			Value: string(matrix.FormatText),
			Usage: "write the table as `FORMAT`: " + text.List(matrix.FormatNames(), "or"),
		},
		&cli.StringFlag{Name: "update", Usage: "write it between the markers in the Markdown `FILE`"},
		&cli.BoolFlag{Name: "check", Usage: "with --update, change nothing and exit 1 if the file is out of date"},
	}
}

// tableFormat reads --format, and gives a usage error if the flags of tableFlags do not go together.
func tableFormat(c *cli.Context) (matrix.Format, error) {
	format, err := matrix.ParseFormat(c.String("format"))
	switch {
	case err != nil:
		return format, err
	case c.Bool("check") && !c.IsSet("update"):
		return format, command.Usagef(c, "--check needs --update FILE")
	case c.IsSet("update") && c.IsSet("format") && format != matrix.FormatMarkdown:
		return format, command.Usagef(c, "--update writes Markdown, not %s", format)
	}
	return format, nil
}

// documentToUpdate reads the Markdown file that --update names. block says which generated table is to be updated. The
// file has to have the comments that mark its place, such as <!-- schemadiff:k8s-support -->.
func documentToUpdate(c *cli.Context, env command.Env, block matrix.Block) (matrix.Document, error) {
	name := c.String("update")
	return block.ReadFile(name, env.Path(name))
}

// updateDocument writes a table between the markers in the file that --update names. With --check it changes nothing, and
// if the file is out of date, it lists the changes and fails the command.
func updateDocument(c *cli.Context, env command.Env, document matrix.Document, table string) error {
	name := c.String("update")
	changes := document.Changes(table)
	if len(changes) == 0 {
		fmt.Fprintln(env.Stderr, text.Line(name+" is up to date."))
		return nil
	}

	if !c.Bool("check") {
		if err := atomicfile.Write(env.Path(name), []byte(document.With(table))); err != nil {
			return err
		}
		fmt.Fprintln(env.Stderr, text.Line("Updated "+name+"."))
		return nil
	}
	fmt.Fprintln(env.Stdout, text.Line(name+" is out of date. Run this command without --check to make these changes:"))
	for _, change := range changes {
		fmt.Fprintln(env.Stdout, text.Line(change))
	}
	return command.ErrFailed
}
