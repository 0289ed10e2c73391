package refkube

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// checkVersions warns of deprecated apiVersions, and fails a property for those that the cluster's release lacks.
func (c *call) checkVersions(property string, kinds ...cluster.Ref) (failures, error) {
	info, err := c.cluster.Version()
	if errors.Is(err, cluster.ErrUnreachable) {
		c.warnOffline.Do(func() {
			_ = c.host.Log(context.Background(), diag.Warning, "", "no cluster answers, so changes are worked out from the state alone ("+err.Error()+")")
		})
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	release, err := k8sversions.ParseRelease(info.GitVersion)
	if err != nil {
		c.warn("apiVersions are not checked: " + err.Error())
		return nil, nil //nolint:nilerr // A server with an odd version still works.
	}
	var failed failures
	seen := map[string]bool{}
	for _, kind := range kinds {
		message, refused := versionNotice(kind, release)
		switch {
		case message == "" || seen[message]:
		case refused:
			failed.add(property, message)
		case !c.config.SuppressDeprecationWarnings:
			c.warn(message)
		}
		seen[message] = true
	}
	return failed, nil
}

// versionNotice is what there is to say of a kind in a release, if anything.
func versionNotice(kind cluster.Ref, release k8sversions.Release) (message string, refused bool) {
	status := k8sversions.Embedded().Status(kind.APIVersion, kind.Kind, release)
	message = kind.APIVersion + " " + kind.Kind
	switch {
	case status.State == k8sversions.Removed:
		message += fmt.Sprintf(" was removed in Kubernetes %s, and this cluster runs %s", status.Release, release)
		// A planned removal can slip, so past the last known release the server has the last word.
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
