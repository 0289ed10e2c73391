package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// kubernetesCommand defines "schemadiff k8s", which only holds the subcommands matrix, scan and support.
func kubernetesCommand(env command.Env) *cli.Command {
	return &cli.Command{
		Name:        "k8s",
		Usage:       "see what each Kubernetes release serves, and check manifests or this project's releases against it",
		Subcommands: []*cli.Command{matrixCommand(env), scanCommand(env), supportCommand(env)},
	}
}

// releasesFlag reads a flag that names Kubernetes releases, such as 1.32 or 1.32-1.36, and may be repeated.
// It gives all that are named, and the empty set when the flag was not given.
func releasesFlag(c *cli.Context, name string) (kuberelease.Releases, error) {
	var all kuberelease.Releases
	for _, value := range c.StringSlice(name) {
		releases, err := kuberelease.ParseReleases(value)
		if err != nil {
			return all, fmt.Errorf("--%s: %w", name, err)
		}
		all = all.Or(releases)
	}
	return all, nil
}
