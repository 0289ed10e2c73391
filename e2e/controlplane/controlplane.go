//go:build e2e

// Package controlplane runs a throwaway etcd and kube-apiserver on 127.0.0.1.
// No kubelet runs, and no controller until it is asked for, so nothing changes an object but the caller.
package controlplane

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	loopback = "127.0.0.1"
	// Context is the name of the only context in a control plane's kubeconfig.
	Context      = "local"
	startTimeout = 3 * time.Minute
)

// ControlPlane is a running API server with its store.
type ControlPlane struct {
	// Kubeconfig is the path of a file that gives full access.
	Kubeconfig string
	// Config gives the same access to a client-go client.
	Config *rest.Config

	dir     string
	servers []*server
}

// ForTest starts a control plane that stops when the test ends.
func ForTest(t testing.TB, version string) *ControlPlane {
	t.Helper()
	plane, err := Start(t.Context(), version)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(plane.Stop)
	return plane
}

// Start runs etcd and kube-apiserver-VERSION from PATH, and waits until they are ready.
// The flags are passed on to the API server.
func Start(ctx context.Context, version string, flags ...string) (*ControlPlane, error) {
	dir, err := os.MkdirTemp("", "controlplane")
	if err != nil {
		return nil, err
	}
	plane := &ControlPlane{dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig")}
	if err := plane.start(ctx, version, flags); err != nil {
		plane.Stop()
		return nil, err
	}
	return plane, nil
}

// StartControllers runs kube-controller-manager-VERSION with the controllers that make pods for
// Deployments and Jobs, and that finish deletions. The pods never start.
func (p *ControlPlane) StartControllers(version string) error {
	return p.run("kube-controller-manager-"+version, "--kubeconfig="+p.Kubeconfig, "--secure-port=0", "--leader-elect=false",
		"--controllers=deployment,replicaset,job,namespace,garbagecollector", "--kube-api-qps=500", "--kube-api-burst=500")
}

// Spec is the API server's OpenAPI v2 spec.
func (p *ControlPlane) Spec(ctx context.Context) ([]byte, error) {
	client, err := discovery.NewDiscoveryClientForConfig(p.Config)
	if err != nil {
		return nil, err
	}
	return client.RESTClient().Get().AbsPath("/openapi/v2").SetHeader("Accept", "application/json").DoRaw(ctx)
}

// Stop ends the servers and removes their files.
func (p *ControlPlane) Stop() {
	for _, server := range p.servers {
		server.stop()
	}
	p.servers = nil
	_ = os.RemoveAll(p.dir)
}

func (p *ControlPlane) start(ctx context.Context, version string, flags []string) error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	store, peer := "http://"+loopback+":"+ports[0], "http://"+loopback+":"+ports[1]
	if err := p.writeCredentials("https://" + loopback + ":" + ports[2]); err != nil {
		return err
	}
	err = p.run("etcd", "--data-dir=etcd", "--listen-client-urls="+store, "--advertise-client-urls="+store,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	if err != nil {
		return err
	}
	err = p.run("kube-apiserver-"+version, append([]string{
		"--etcd-servers=" + store, "--bind-address=" + loopback, "--advertise-address=" + loopback, "--secure-port=" + ports[2],
		"--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key", "--token-auth-file=tokens.csv",
		"--service-account-issuer=https://" + loopback, "--service-account-key-file=tls.key", "--service-account-signing-key-file=tls.key",
		"--service-cluster-ip-range=10.0.0.0/24",
		// An Endpoints object may not hold a loopback address, and no controller makes service accounts.
		"--endpoint-reconciler-type=none", "--disable-admission-plugins=ServiceAccount",
	}, flags...)...)
	if err != nil {
		return err
	}
	return p.awaitReady(ctx)
}

func (p *ControlPlane) run(program string, args ...string) error {
	server, err := startServer(p.dir, program, args)
	if err == nil {
		p.servers = append(p.servers, server)
	}
	return err
}

func (p *ControlPlane) writeCredentials(address string) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	if err != nil {
		return err
	}
	token := rand.Text()
	config := clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{Context: {Server: address, CertificateAuthorityData: certificate}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{Context: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{Context: {Cluster: Context, AuthInfo: Context}},
		CurrentContext: Context,
	}
	p.Config = &rest.Config{
		Host: address, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: certificate},
		QPS: -1, WarningHandler: rest.NoWarnings{},
	}
	return errors.Join(
		cert.WriteCert(filepath.Join(p.dir, "tls.crt"), certificate),
		keyutil.WriteKey(filepath.Join(p.dir, "tls.key"), key),
		os.WriteFile(filepath.Join(p.dir, "tokens.csv"), []byte(token+",admin,admin,system:masters\n"), 0o600),
		clientcmd.WriteToFile(config, p.Kubeconfig),
	)
}

func (p *ControlPlane) awaitReady(ctx context.Context) error {
	client, err := discovery.NewDiscoveryClientForConfig(p.Config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		// The default namespace is made a moment after the server calls itself ready.
		_, notReady := client.RESTClient().Get().AbsPath("/readyz").DoRaw(ctx)
		_, noNamespace := client.RESTClient().Get().AbsPath("/api/v1/namespaces/default").DoRaw(ctx)
		if notReady == nil && noNamespace == nil {
			return nil
		}
		for _, server := range p.servers {
			if err := server.failure(); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("the API server did not become ready: %w", errors.Join(notReady, noNamespace))
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", loopback+":0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
