package refkube

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// immutableByKind lists, by group and kind, the fields that the server lets no update change.
var immutableByKind = map[string][]string{
	"Deployment.apps": {"spec.selector"},
	"Job.batch": {
		"spec.backoffLimitPerIndex", "spec.completionMode", "spec.completions", "spec.managedBy",
		"spec.podFailurePolicy", "spec.selector", "spec.successPolicy", "spec.template",
	},
	"Secret": {"type"},
	"Service": {
		"spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ipFamilies", "spec.loadBalancerClass",
	},
}

// immutableFields returns the paths of an existing object's fields that the API server refuses to update, so that an
// edit to one is planned as a replacement. They include the data of a ConfigMap or Secret that has "immutable: true".
func immutableFields(existing *cluster.Object) []string {
	kind := cluster.RefOf(existing).GroupKind()
	if (kind == "ConfigMap" || kind == "Secret") && existing.Object["immutable"] == true {
		return slices.Concat(immutableByKind[kind], []string{"binaryData", "data", "immutable", "stringData"})
	}
	return immutableByKind[kind]
}

// needsReplacing reports whether the server refused an update, with updateErr, only because it edits an immutable
// field. It also checks that the server would accept wanted as a new object, so that the existing object
// is never deleted for a replacement that cannot be created.
func (c *call) needsReplacing(
	ctx context.Context, updateErr error, edits changes, existing, wanted *cluster.Object,
) bool {
	if !apierrors.IsInvalid(updateErr) || !edits.touches(immutableFields(existing)...) {
		return false
	}
	createErr := c.cluster.DryCreate(ctx, wanted)
	return ignoreInconclusive(createErr) == nil
}
