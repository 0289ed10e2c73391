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
	probeTimeout   = 15 * time.Second
	requestTimeout = time.Minute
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

// IsText reports whether the kubeconfig is given as text rather than as a path.
func (s Settings) IsText() bool {
	return strings.Contains(strings.TrimSpace(s.Kubeconfig), "\n") || strings.HasPrefix(strings.TrimSpace(s.Kubeconfig), "{")
}

// Cluster is a connection, which is first used when something needs it. It is safe for concurrent use.
type Cluster struct {
	// Namespace is where namespaced objects go that name none.
	Namespace      string
	ForceConflicts bool
	// Loader and Config are for libraries that make their own clients. They are nil without a kubeconfig.
	Loader clientcmd.ClientConfig
	Config *rest.Config
	// Version asks the server for its release, once. Its error is every later call's error.
	Version func() (*version.Info, error)

	objects   dynamic.Interface
	discovery discovery.DiscoveryInterface
	// resources caches a metav1.APIResource for each schema.GroupVersionKind.
	resources sync.Map
}

// Open reads the kubeconfig without contacting the cluster. Having none at all is not an error,
// since a preview can do without.
func Open(settings Settings) (*Cluster, error) {
	kubeconfig, err := settings.load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	c := &Cluster{Namespace: settings.Namespace, ForceConflicts: settings.ForceConflicts}
	if settings.Kubeconfig == "" && settings.Context == "" && clientcmdapi.IsConfigEmpty(kubeconfig) {
		c.Namespace = cmp.Or(c.Namespace, "default")
		c.Version = func() (*version.Info, error) {
			return nil, fmt.Errorf("%w: there is no kubeconfig; set refkube:kubeconfig or KUBECONFIG", ErrUnreachable)
		}
		return c, nil
	}
	if err := c.connect(kubeconfig, settings); err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	return c, nil
}

func (s Settings) load() (*clientcmdapi.Config, error) {
	if !s.IsText() {
		rules := clientcmd.NewDefaultClientConfigLoadingRules()
		rules.ExplicitPath, rules.MigrationRules = strings.TrimSpace(s.Kubeconfig), nil
		return rules.Load()
	}
	data, err := source.Decode([]byte(s.Kubeconfig))
	if err != nil {
		return nil, err
	}
	return clientcmd.Load(data)
}

func (c *Cluster) connect(kubeconfig *clientcmdapi.Config, settings Settings) (err error) {
	if name := cmp.Or(settings.Context, kubeconfig.CurrentContext); name == "" {
		return errors.New("it has no current context; set refkube:context")
	} else if kubeconfig.Contexts[name] == nil {
		return fmt.Errorf("it has no context %q%s", name, text.Suggest(name, slices.Sorted(maps.Keys(kubeconfig.Contexts))))
	}
	overrides := &clientcmd.ConfigOverrides{Context: clientcmdapi.Context{Namespace: settings.Namespace}}
	c.Loader = clientcmd.NewNonInteractiveClientConfig(*kubeconfig, settings.Context, overrides, nil)
	if c.Config, err = c.Loader.ClientConfig(); clientcmd.IsEmptyConfig(err) {
		return errors.New("its context names no cluster with a server")
	} else if err != nil {
		return err
	}
	if c.Namespace, _, err = c.Loader.Namespace(); err != nil {
		return err
	}
	// The server's own priority and fairness does the throttling.
	c.Config.QPS, c.Config.WarningHandler = -1, rest.NoWarnings{}
	if c.objects, err = dynamic.NewForConfig(c.Config); err != nil {
		return err
	}
	probing := rest.CopyConfig(c.Config)
	probing.Timeout = probeTimeout
	c.discovery, err = discovery.NewDiscoveryClientForConfig(probing)
	c.Version = sync.OnceValues(c.probe)
	return err
}

func (c *Cluster) probe() (*version.Info, error) {
	info, err := c.discovery.ServerVersion()
	var transport *url.Error
	switch {
	case err == nil:
		return info, nil
	case apierrors.IsUnauthorized(err):
		return nil, fmt.Errorf("the cluster at %s refused the kubeconfig's credentials", c.Config.Host)
	case errors.As(err, &transport):
		err = transport.Err
	}
	// The cause stays text: a 404 from a server that is no cluster must not read as "the object is gone".
	return nil, fmt.Errorf("%w at %s: %s", ErrUnreachable, c.Config.Host, err.Error())
}

// Sleep ends early, with an error, when the context does.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
