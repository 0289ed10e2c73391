package helm

import (
	"context"
	"errors"
	"fmt"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/release/common"
	release "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// Deployed is the status of a release whose last install or upgrade succeeded.
const Deployed = string(common.StatusDeployed)

// Release is the latest revision that Helm has recorded. Its JSON fields are outputs of a HelmRelease.
type Release struct {
	Revision  int            `json:"revision"`
	Status    string         `json:"status"`
	Resources []cluster.Ref  `json:"resources"`
	Values    map[string]any `json:"-"`
	// BegunByProvider reports whether refkube began the revision, rather than the helm program.
	BegunByProvider bool `json:"-"`
	// creator is the value of the revision's cluster.CreatingMark label.
	creator string
}

// IsUnfinished reports whether the Helm release still has its creator's mark: the label that refkube sets when it
// begins an install, and removes just before it reports the release to Pulumi. On a release from an earlier run, the
// mark means that that run was killed.
func (r *Release) IsUnfinished() bool { return r.creator != "" }

// Get reads the latest revision of a release. It returns nil when there is no such release.
func Get(ctx context.Context, c *cluster.Cluster, namespace, name string) (*Release, error) {
	config, err := configure(c, namespace)
	if err != nil {
		return nil, err
	}
	stored, err := latestRevision(config, name)
	if err != nil || stored == nil {
		return nil, err
	}
	return summarize(ctx, c, stored)
}

// latestRevision reads Helm's record of a release's newest revision. It returns nil when there is no such release.
func latestRevision(config *action.Configuration, name string) (*release.Release, error) {
	stored, err := config.Releases.Last(name)
	if errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return stored.(*release.Release), nil
}

// summarize turns Helm's record of a revision into a Release, which lists the objects in the revision's manifest.
// With an error it still returns the Release, whose list is then incomplete.
func summarize(ctx context.Context, c *cluster.Cluster, stored *release.Release) (*Release, error) {
	summary := &Release{
		Revision:        stored.Version,
		Status:          stored.Info.Status.String(),
		Resources:       []cluster.Ref{},
		Values:          stored.Config,
		BegunByProvider: hasOwnHeartbeat(stored.Labels, stored.Version),
		creator:         stored.Labels[cluster.CreatingMark],
	}

	objects, err := cluster.Parse(stored.Manifest)
	if err != nil {
		return summary, fmt.Errorf("the manifest of release %s: %w", stored.Name, err)
	}
	for _, object := range objects {
		err := c.ResolveNamespace(ctx, object, stored.Namespace)
		if err != nil && !cluster.IsAbsent(err) {
			return summary, err
		}
		summary.Resources = append(summary.Resources, cluster.RefOf(object))
	}
	return summary, nil
}

// RefOf names a release as if it were a Kubernetes object, so that messages and maps can treat both alike.
func RefOf(namespace, name string) cluster.Ref {
	return cluster.Ref{Kind: "release", Namespace: namespace, Name: name}
}

// revisionSecret names the Secret in which Helm stores a revision. The Secret's labels are the revision's.
func revisionSecret(namespace, name string, revision int) cluster.Ref {
	return cluster.Ref{
		APIVersion: "v1",
		Kind:       "Secret",
		Namespace:  namespace,
		Name:       fmt.Sprintf("sh.helm.release.v1.%s.v%d", name, revision),
	}
}

// CheckName checks whether a Helm release may be installed under this name. It changes nothing. creator is the ID of
// the Pulumi resource that wants to install it. If a release of that name has this creator's mark, a killed run left
// it, so it may be installed again, and resumed is true. Any other release of that name is a cluster.ExistsError.
func CheckName(ctx context.Context, c *cluster.Cluster, namespace, name, creator string) (resumed bool, err error) {
	existing, err := Get(ctx, c, namespace, name)
	if err != nil || existing == nil {
		return false, err
	}

	// The mark is a label on the Secret in which Helm stores the revision.
	_, err = c.CheckName(ctx, revisionSecret(namespace, name, existing.Revision), creator)
	if taken, ok := errors.AsType[*cluster.ExistsError](err); ok {
		taken.Ref = RefOf(namespace, name) // The message should name the release, not Helm's Secret.
	}
	return err == nil, err
}

// FindUnfinished returns the name of a Helm release that a killed install left in a namespace, or "" if there is none.
// The next run needs it to reuse a generated name that Pulumi never recorded. Helm stores each revision in a Secret, so
// it looks for a Secret that is still marked with creator, the ID of the Pulumi resource.
func FindUnfinished(ctx context.Context, c *cluster.Cluster, namespace, creator string) (string, error) {
	secretKind := cluster.Ref{APIVersion: "v1", Kind: "Secret", Namespace: namespace}
	revisions, err := c.ListUnfinished(ctx, secretKind, creator)
	if len(revisions) == 0 {
		return "", err
	}
	return revisions[0].GetLabels()["name"], nil
}

// Unmark finishes an install by removing the creator's mark from every revision of a Helm release, so that no later run
// takes the release for the leftover of a killed one. It updates the revisions through Helm, because a user of Helm
// need not be allowed to patch the Secrets that store them.
func Unmark(c *cluster.Cluster, namespace, name string) error {
	config, err := configure(c, namespace)
	if err != nil {
		return err
	}
	history, err := config.Releases.History(name)
	if err != nil {
		return err
	}

	for _, revision := range history {
		stored := revision.(*release.Release)
		if stored.Labels[cluster.CreatingMark] == "" {
			continue
		}
		delete(stored.Labels, cluster.CreatingMark)
		if err := config.Releases.Update(stored); err != nil {
			return err
		}
	}
	return nil
}
