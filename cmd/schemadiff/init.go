package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/text"
)

func initCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "write " + config.File + " from the schemas that are found in this repository",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "dry-run", Usage: "print the config instead of writing it"}},
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return command.Usagef(c, "init takes no arguments")
			}
			root, err := git.Repo{Dir: env.Dir}.Root(c.Context)
			if err != nil {
				return err
			}
			tree, err := plan.Working(c.Context, git.Repo{Dir: root})
			if err != nil {
				return err
			}
			cfg, schemas, err := plan.StarterConfig(c.Context, tree)
			if err != nil {
				return err
			}
			if c.Bool("dry-run") {
				_, err := fmt.Fprint(env.Stdout, cfg)
				return err
			}
			if err := createConfig(filepath.Join(root, config.File), cfg); err != nil {
				return err
			}
			announceConfig(env, schemas)
			return nil
		},
	}
}

func createConfig(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists, and was left as it is; --dry-run prints what init would write", config.File)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

func announceConfig(env command.Env, schemas config.Schemas) {
	if len(schemas) == 0 {
		fmt.Fprintf(env.Stderr, "Wrote %s. No schema is in a usual place, so list yours there.\n", config.File)
		return
	}
	fmt.Fprintf(env.Stderr, "Wrote %s with %s:\n", config.File, text.Count(len(schemas), "schema"))
	for _, schema := range schemas {
		fmt.Fprintln(env.Stderr, text.Line("  "+schema.Name+": "+schema.Path))
	}
}
