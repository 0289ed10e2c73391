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

// make schema writes this file.
//
//go:embed schema.json
var schema []byte

func main() {
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		fmt.Println("pulumi-resource-refkube", buildinfo.String())
		return
	}
	err := provider.Main(refkube.Name, func(host *provider.HostClient) (pulumirpc.ResourceProviderServer, error) {
		if host == nil {
			return nil, errors.New("this is a Pulumi plugin: put it on PATH, and pulumi starts it")
		}
		// The engine shows all that a plugin prints, and Helm's own logs quote values, secret ones included.
		silent := slog.New(slog.DiscardHandler)
		slog.SetDefault(silent)
		klog.SetSlogLogger(silent)
		return refkube.New(host, buildinfo.String(), schema)
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-refkube:", err)
		os.Exit(2)
	}
}
