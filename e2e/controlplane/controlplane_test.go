//go:build e2e

package controlplane

import (
	"strings"
	"testing"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"
)

func TestKubeconfigReachesTheServerUntilItStops(t *testing.T) {
	plane := ForTest(t, "1.24.3")
	config, err := clientcmd.BuildConfigFromFlags("", plane.Kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	client := discovery.NewDiscoveryClientForConfigOrDie(config)
	if version, err := client.ServerVersion(); err != nil || !strings.HasPrefix(version.GitVersion, "v1.24.3") {
		t.Fatalf("version = %v, %v", version, err)
	}
	plane.Stop()
	if _, err := client.ServerVersion(); err == nil {
		t.Error("the server still answers after Stop")
	}
}

func TestAServerThatEndsIsReportedWithItsLog(t *testing.T) {
	_, err := Start(t.Context(), "1.34.3", "--no-such-flag")
	if err == nil || !strings.Contains(err.Error(), "unknown flag: --no-such-flag") {
		t.Fatalf("err = %v", err)
	}
}
