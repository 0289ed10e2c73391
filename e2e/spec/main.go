//go:build e2e

// Spec prints the OpenAPI spec of kube-apiserver-VERSION, which it starts for the purpose.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "spec:", err)
		os.Exit(2)
	}
}

// run starts a throwaway API server of the Kubernetes version that the one argument names, and prints its OpenAPI spec.
func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: spec VERSION")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	plane, err := controlplane.Start(ctx, args[0])
	if err != nil {
		return err
	}
	defer plane.Stop()

	spec, err := plane.Spec(ctx)
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(spec)
	return err
}
