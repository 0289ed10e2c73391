// Makeschema prints refkube's schema for one or more Kubernetes OpenAPI specs, the newest first.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/refkube/schemagen"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func main() {
	if err := run(command.ProcessEnv(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "makeschema:", err)
		os.Exit(2)
	}
}

// run loads the Kubernetes OpenAPI specs that the arguments name, and prints the Pulumi schema made from them.
func run(env command.Env, sources []string) error {
	if len(sources) == 0 {
		return errors.New("usage: makeschema SPEC [OLDER_SPEC...]")
	}

	var specs []*schema.Schema
	for _, name := range sources {
		reader := &source.Reader{Stdin: env.Stdin, Getenv: env.Getenv}
		spec, err := compare.LoadAll(context.Background(), reader, []string{name})
		if err != nil {
			return err
		}
		specs = append(specs, spec)
	}

	generated, err := schemagen.Generate(specs...)
	if err != nil {
		return err
	}
	_, err = env.Stdout.Write(generated)
	return err
}
