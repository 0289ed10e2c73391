//go:build e2e

// Provision deploys a Pulumi program on a throwaway control plane, destroys it, and removes every trace.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
	"github.com/schemarelease/schemarelease/e2e/pulumicli"
)

const kubernetesVersion = "1.34.3"

// steps are the pulumi commands that are run, in order.
var steps = []string{
	"stack init local",
	"config set replicas 0", // No kubelet runs, so a pod would never become ready.
	"up --yes --skip-preview",
	"preview --expect-no-changes",
	"destroy --yes --skip-preview",
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "provision:", err)
		os.Exit(1)
	}
}

// run deploys and destroys a copy of a Pulumi program on a throwaway control plane.
// The arguments are the program's folder, and the folder that holds the refkube plugin.
func run(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: provision PROGRAM_DIR PLUGIN_DIR")
	}
	pluginDir, err := filepath.Abs(args[1])
	if err != nil {
		return err
	}

	dir, err := os.MkdirTemp("", "provision")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := copyProgram(args[0], dir, pluginDir); err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Println("Starting Kubernetes", kubernetesVersion, "on 127.0.0.1")
	plane, err := controlplane.Start(ctx, kubernetesVersion)
	if err != nil {
		return err
	}
	defer plane.Stop()
	if err := plane.StartControllers(kubernetesVersion); err != nil {
		return err
	}

	return runSteps(ctx, pulumicli.Workspace{Dir: dir, Env: []string{"KUBECONFIG=" + plane.Kubeconfig}})
}

// runSteps runs the pulumi commands that deploy, check and destroy the program, and shows each with its output.
func runSteps(ctx context.Context, workspace pulumicli.Workspace) error {
	for _, step := range steps {
		fmt.Println("\n$ pulumi", step)
		cmd := workspace.Command(ctx, strings.Fields(step)...)
		cmd.Stdout = os.Stdout
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("pulumi %s: %w", step, err)
		}
	}
	return nil
}

// copyProgram copies a Pulumi program's folder, and names the refkube plugin's folder in the copy's Pulumi.yaml.
// Otherwise the plugin would have to be on PATH, of which pulumi warns at every step.
func copyProgram(from, to, pluginDir string) error {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return err
	}
	path := filepath.Join(to, "Pulumi.yaml")
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	program = fmt.Appendf(program, "\nplugins: {providers: [{name: refkube, path: %q}]}\n", pluginDir)
	return os.WriteFile(path, program, 0o600)
}
