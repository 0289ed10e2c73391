package helm

import (
	"log/slog"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

func init() {
	// Under this name the helm program can upgrade the same release without field conflicts.
	kube.ManagedFieldsManager = "helm"
}

// configure points Helm at the provider's cluster, never at the environment's.
func configure(c *cluster.Cluster, namespace string) (*action.Configuration, error) {
	if _, err := c.Version(); err != nil {
		return nil, err
	}
	client, err := discovery.NewDiscoveryClientForConfig(c.Config)
	if err != nil {
		return nil, err
	}
	config := action.NewConfiguration()
	config.SetLogger(slog.DiscardHandler)
	if err := config.Init(clients{c, memory.NewMemCacheClient(client)}, namespace, "secret"); err != nil {
		return nil, err
	}
	config.KubeClient.(*kube.Client).Namespace = namespace
	return config, nil
}

// clients is the RESTClientGetter that Helm makes its own clients from.
type clients struct {
	cluster   *cluster.Cluster
	discovery discovery.CachedDiscoveryInterface
}

func (c clients) ToRESTConfig() (*rest.Config, error) { return rest.CopyConfig(c.cluster.Config), nil }

func (c clients) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return c.discovery, nil
}

func (c clients) ToRESTMapper() (meta.RESTMapper, error) {
	return restmapper.NewDeferredDiscoveryRESTMapper(c.discovery), nil
}

func (c clients) ToRawKubeConfigLoader() clientcmd.ClientConfig { return c.cluster.Loader }
