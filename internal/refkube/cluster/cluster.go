// Package cluster reads, applies, awaits and deletes Kubernetes objects of any kind. It knows nothing of Pulumi.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

const (
	discoveryTimeout = 15 * time.Second
	requestTimeout   = time.Minute
)

// ErrUnreachable marks the errors that mean that no cluster answers.
var ErrUnreachable = errors.New("cannot reach the cluster")

// Settings say which cluster to use, and how. Empty ones follow KUBECONFIG and its current context.
type Settings struct {
	// Kubeconfig is a path, or the text of a kubeconfig.
	Kubeconfig string `json:"kubeconfig"`
	Context    string `json:"context"`
	Namespace  string `json:"namespace"`
	// ForceConflicts takes over the fields that another manager owns.
	ForceConflicts bool `json:"forceConflicts"`
}

// IsKubeconfigText reports whether the kubeconfig setting holds the file's content rather than its path.
// Content is either YAML of several lines or a JSON object.
func IsKubeconfigText(setting string) bool {
	setting = strings.TrimSpace(setting)
	return strings.Contains(setting, "\n") || strings.HasPrefix(setting, "{")
}

// Cluster is a connection to an API server, which is first contacted when something needs it.
// It is safe for concurrent use.
type Cluster struct {
	// Namespace is the default for namespaced objects that name none.
	Namespace      string
	ForceConflicts bool
	// Loader and Config are for libraries that make their own clients. They are nil without a kubeconfig.
	Loader clientcmd.ClientConfig
	Config *rest.Config
	// Version asks the server for its Kubernetes version, once. If that fails, every later request
	// through this Cluster fails with the same error.
	Version func() (*version.Info, error)

	objects   dynamic.Interface
	discovery discovery.DiscoveryInterface
	// resources caches a metav1.APIResource for each schema.GroupVersionKind.
	resources sync.Map
}

// Open reads the kubeconfig without contacting the cluster. Having no kubeconfig at all is not an error,
// since a preview can do without one: each request then fails with ErrUnreachable.
func Open(settings Settings) (*Cluster, error) {
	kubeconfig, err := loadKubeconfig(settings.Kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	c := &Cluster{Namespace: settings.Namespace, ForceConflicts: settings.ForceConflicts}

	namesNoCluster := settings.Kubeconfig == "" && settings.Context == ""
	if namesNoCluster && clientcmdapi.IsConfigEmpty(kubeconfig) {
		c.Namespace = cmp.Or(c.Namespace, "default")
		c.Version = func() (*version.Info, error) {
			return nil, fmt.Errorf("%w: there is no kubeconfig; set refkube:kubeconfig or KUBECONFIG", ErrUnreachable)
		}
		return c, nil
	}

	if err := c.initClients(kubeconfig, settings); err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	return c, nil
}

// loadKubeconfig reads a kubeconfig that is given as text or as a path.
// For an empty setting it looks where kubectl does: in KUBECONFIG, and then in ~/.kube/config.
func loadKubeconfig(setting string) (*clientcmdapi.Config, error) {
	if IsKubeconfigText(setting) {
		data, err := source.Decode([]byte(setting))
		if err != nil {
			return nil, err
		}
		return clientcmd.Load(data)
	}

	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = strings.TrimSpace(setting)
	rules.MigrationRules = nil // With these, loading could write to the user's ~/.kube.
	return rules.Load()
}

// initClients makes the API clients for the chosen context of a kubeconfig, and takes the default namespace
// from that context unless the settings name one. It sends no request.
func (c *Cluster) initClients(kubeconfig *clientcmdapi.Config, settings Settings) error {
	err := checkContext(kubeconfig, cmp.Or(settings.Context, kubeconfig.CurrentContext))
	if err != nil {
		return err
	}

	overrides := &clientcmd.ConfigOverrides{Context: clientcmdapi.Context{Namespace: settings.Namespace}}
	c.Loader = clientcmd.NewNonInteractiveClientConfig(*kubeconfig, settings.Context, overrides, nil)
	c.Config, err = c.Loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return errors.New("its context names no cluster with a server")
	}
	if err != nil {
		return err
	}
	c.Namespace, _, err = c.Loader.Namespace()
	if err != nil {
		return err
	}

	c.Config.QPS = -1 // The server's own priority and fairness does the throttling.
	c.Config.WarningHandler = rest.NoWarnings{}
	c.objects, err = dynamic.NewForConfig(c.Config)
	if err != nil {
		return err
	}

	discoveryConfig := rest.CopyConfig(c.Config)
	discoveryConfig.Timeout = discoveryTimeout
	c.discovery, err = discovery.NewDiscoveryClientForConfig(discoveryConfig)
	c.Version = sync.OnceValues(c.fetchVersion)
	return err
}

// checkContext returns an error unless the kubeconfig has a context of this name.
// The error's "it" is the kubeconfig, which the caller names.
func checkContext(kubeconfig *clientcmdapi.Config, name string) error {
	if name == "" {
		return errors.New("it has no current context; set refkube:context")
	}
	if kubeconfig.Contexts[name] == nil {
		known := slices.Sorted(maps.Keys(kubeconfig.Contexts))
		return fmt.Errorf("it has no context %q%s", name, text.Suggest(name, known))
	}
	return nil
}

// fetchVersion asks the server for its Kubernetes version. As the first request to a cluster, it also tests
// the connection: every failure but refused credentials is reported as ErrUnreachable.
func (c *Cluster) fetchVersion() (*version.Info, error) {
	info, err := c.discovery.ServerVersion()
	if err == nil {
		return info, nil
	}
	if apierrors.IsUnauthorized(err) {
		return nil, fmt.Errorf("the cluster at %s refused the kubeconfig's credentials", c.Config.Host)
	}

	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	// The cause is quoted, not wrapped: a 404 from a server that is no cluster must not read as "the object is gone".
	return nil, fmt.Errorf("%w at %s: %s", ErrUnreachable, c.Config.Host, err.Error())
}

// Sleep waits for the duration. If the context ends first, it returns the context's cause at once.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
