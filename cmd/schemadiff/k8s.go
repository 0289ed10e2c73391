package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

func kubernetesCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:        "k8s",
		Usage:       "see what each Kubernetes release serves, and check manifests against it",
		Subcommands: []*cli.Command{matrixCommand(env), scanCommand(env)},
	}
}

// releasesFlag reads a flag that names Kubernetes releases. The set is empty when the flag was not given.
func releasesFlag(c *cli.Context, name string) (k8sversions.Releases, error) {
	var all k8sversions.Releases
	for _, value := range c.StringSlice(name) {
		releases, err := k8sversions.ParseReleases(value)
		if err != nil {
			return all, fmt.Errorf("--%s: %w", name, err)
		}
		all = all.Or(releases)
	}
	return all, nil
}
