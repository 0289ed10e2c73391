package refkube

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// checkAPIVersions tells the user of outdated apiVersions before anything is applied. It looks up each kind for the
// cluster's Kubernetes version. A deprecated apiVersion gives a warning, and one that is not served gives a failure of
// the named input property. Without a cluster to ask, nothing is checked.
func (c *call) checkAPIVersions(property string, kinds ...cluster.Ref) (failures, error) {
	info, err := c.cluster.Version()
	if errors.Is(err, cluster.ErrUnreachable) {
		c.warnOnceOfUnreachableCluster(err)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	release, err := kuberelease.ParseRelease(info.GitVersion)
	if err != nil {
		c.warn("apiVersions are not checked: " + err.Error())
		return nil, nil //nolint:nilerr // A server with an odd version still works.
	}

	var failed failures
	reported := map[string]bool{}
	for _, kind := range kinds {
		message, refused := versionNotice(kind, release)
		if message == "" || reported[message] {
			continue
		}
		reported[message] = true

		if refused {
			failed.add(property, message)
		} else if !c.config.SuppressDeprecationWarnings {
			c.warn(message)
		}
	}
	return failed, nil
}

// warnOnceOfUnreachableCluster tells the user, once for the whole stack, that a preview has to do without the cluster.
func (s *Server) warnOnceOfUnreachableCluster(cause error) {
	s.warnOffline.Do(func() {
		message := "no cluster answers, so changes are worked out from the state alone (" + cause.Error() + ")"
		_ = s.host.Log(context.Background(), diag.Warning, "", message)
	})
}

// versionNotice returns a message for the user if a kind's apiVersion is deprecated, removed or not yet introduced
// in a Kubernetes release, and otherwise "". The result refused is true if the release is known not to serve it.
func versionNotice(kind cluster.Ref, release kuberelease.Release) (message string, refused bool) {
	status := k8sversions.Embedded().Status(kind.APIVersion, kind.Kind, release)
	message = kind.APIVersion + " " + kind.Kind

	switch {
	case status.State == k8sversions.Removed:
		message += fmt.Sprintf(" was removed in Kubernetes %s, and this cluster runs %s", status.Release, release)
		// A planned removal can slip, so past the last known release the server decides.
		refused = status.Release <= k8sversions.Embedded().Newest()
	case status.State == k8sversions.NotYetIntroduced && status.Release != 0:
		message += fmt.Sprintf(" arrives in Kubernetes %s, and this cluster runs %s", status.Release, release)
		refused = true
	case status.State == k8sversions.Deprecated:
		message += fmt.Sprintf(" is deprecated since Kubernetes %s", status.Release)
		if status.Removal != 0 {
			message += fmt.Sprintf(" and is removed in %s", status.Removal)
		}
	default:
		return "", false
	}

	if status.Replacement != nil {
		message += fmt.Sprintf("; use %s %s", status.Replacement.APIVersion(), status.Replacement.Kind)
	}
	return message, refused
}
