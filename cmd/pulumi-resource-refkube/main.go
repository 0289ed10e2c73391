// Pulumi-resource-refkube is a minimal Kubernetes provider. The Pulumi engine starts it.
package main

import (
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"k8s.io/klog/v2"

	"github.com/schemarelease/schemarelease/internal/base/buildinfo"
	"github.com/schemarelease/schemarelease/internal/refkube"
)

// schema is the provider's Pulumi schema, which `make schema` writes.
//
//go:embed schema.json
var schema []byte

// main serves the provider until the Pulumi engine stops it, or prints the version.
func main() {
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		fmt.Println("pulumi-resource-refkube", buildinfo.String())
		return
	}
	if err := provider.Main(refkube.Name, newProvider); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-refkube:", err)
		os.Exit(2)
	}
}

// newProvider makes the provider's server for the engine that started this program.
// The host is nil if a user ran the program by hand.
func newProvider(host *provider.HostClient) (pulumirpc.ResourceProviderServer, error) {
	if host == nil {
		return nil, errors.New("this is a Pulumi plugin: put it on PATH, and pulumi starts it")
	}

	// The engine shows all that a plugin prints, and Helm's own logs quote values, secret ones included.
	silent := slog.New(slog.DiscardHandler)
	slog.SetDefault(silent)
	klog.SetSlogLogger(silent)

	return refkube.New(host, buildinfo.String(), schema)
}
