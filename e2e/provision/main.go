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

const kubernetes = "1.34.3"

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

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: provision PROGRAM_DIR PLUGIN_DIR")
	}
	plugins, err := filepath.Abs(args[1])
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "provision")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := copyProgram(args[0], dir, plugins); err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Println("Starting Kubernetes", kubernetes, "on 127.0.0.1")
	plane, err := controlplane.Start(ctx, kubernetes)
	if err != nil {
		return err
	}
	defer plane.Stop()
	if err := plane.StartControllers(kubernetes); err != nil {
		return err
	}

	workspace := pulumicli.Workspace{Dir: dir, Env: []string{"KUBECONFIG=" + plane.Kubeconfig}}
	for _, step := range steps {
		fmt.Println("\n$ pulumi", step)
		cmd := workspace.Command(ctx, strings.Fields(step)...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("pulumi %s: %w", step, err)
		}
	}
	return nil
}

// copyProgram names the plugin's folder in the copy, since pulumi warns at every step of one that it finds on PATH.
func copyProgram(from, to, plugins string) error {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return err
	}
	path := filepath.Join(to, "Pulumi.yaml")
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, fmt.Appendf(program, "\nplugins: {providers: [{name: refkube, path: %q}]}\n", plugins), 0o600)
}
