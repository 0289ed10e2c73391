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

// ForTest starts a control plane of a Kubernetes version, which stops when the test ends.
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
	return p.run("kube-controller-manager-"+version,
		"--kubeconfig="+p.Kubeconfig, "--secure-port=0", "--leader-elect=false",
		"--controllers=deployment,replicaset,job,namespace,garbagecollector",
		"--kube-api-qps=500", "--kube-api-burst=500")
}

// Spec downloads the API server's OpenAPI v2 spec, as JSON.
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

// start runs etcd and then the API server, on free loopback ports, and waits until the API server is ready.
func (p *ControlPlane) start(ctx context.Context, version string, flags []string) error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	etcdURL := "http://" + loopback + ":" + ports[0]
	etcdPeerURL := "http://" + loopback + ":" + ports[1]
	apiPort := ports[2]

	if err := p.writeCredentials("https://" + loopback + ":" + apiPort); err != nil {
		return err
	}
	if err := p.runEtcd(etcdURL, etcdPeerURL); err != nil {
		return err
	}
	if err := p.runAPIServer(version, apiPort, etcdURL, flags); err != nil {
		return err
	}
	return p.awaitReady(ctx)
}

// runEtcd starts an etcd of one member, which stores the control plane's objects.
func (p *ControlPlane) runEtcd(clientURL, peerURL string) error {
	return p.run("etcd", "--data-dir=etcd",
		"--listen-client-urls="+clientURL, "--advertise-client-urls="+clientURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL)
}

// runAPIServer starts kube-apiserver-VERSION on a loopback port, with the files that writeCredentials has made.
func (p *ControlPlane) runAPIServer(version, port, etcdURL string, extraFlags []string) error {
	flags := []string{
		"--etcd-servers=" + etcdURL,
		"--bind-address=" + loopback, "--advertise-address=" + loopback, "--secure-port=" + port,
		"--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key", "--token-auth-file=tokens.csv",
		"--service-account-issuer=https://" + loopback,
		"--service-account-key-file=tls.key", "--service-account-signing-key-file=tls.key",
		"--service-cluster-ip-range=10.0.0.0/24",
		// An Endpoints object may not hold a loopback address, and no controller makes service accounts.
		"--endpoint-reconciler-type=none", "--disable-admission-plugins=ServiceAccount",
	}
	return p.run("kube-apiserver-"+version, append(flags, extraFlags...)...)
}

// run starts one of the control plane's programs in the background. It runs until Stop.
func (p *ControlPlane) run(program string, args ...string) error {
	server, err := startServer(p.dir, program, args)
	if err != nil {
		return err
	}
	p.servers = append(p.servers, server)
	return nil
}

// writeCredentials makes a self-signed certificate and an administrator's token for the API server at address.
// It writes the files that the server reads, and gives clients the same access through Kubeconfig and Config.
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
		Host:            address,
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAData: certificate},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}

	return errors.Join(
		cert.WriteCert(filepath.Join(p.dir, "tls.crt"), certificate),
		keyutil.WriteKey(filepath.Join(p.dir, "tls.key"), key),
		os.WriteFile(filepath.Join(p.dir, "tokens.csv"), []byte(token+",admin,admin,system:masters\n"), 0o600),
		clientcmd.WriteToFile(config, p.Kubeconfig),
	)
}

// awaitReady polls until the API server is ready and has its default namespace.
// It gives up at once if one of the control plane's programs exits.
func (p *ControlPlane) awaitReady(ctx context.Context) error {
	client, err := discovery.NewDiscoveryClientForConfig(p.Config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()

	for {
		// The default namespace is made a moment after the server calls itself ready.
		_, readyErr := client.RESTClient().Get().AbsPath("/readyz").DoRaw(ctx)
		_, namespaceErr := client.RESTClient().Get().AbsPath("/api/v1/namespaces/default").DoRaw(ctx)
		if readyErr == nil && namespaceErr == nil {
			return nil
		}

		for _, server := range p.servers {
			if err := server.checkRunning(); err != nil {
				return err
			}
		}

		select {
		case <-ctx.Done():
			return fmt.Errorf("the API server did not become ready: %w", errors.Join(readyErr, namespaceErr))
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// freePorts returns loopback ports that nothing listens on. It holds each until it has them all, so that they differ.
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
