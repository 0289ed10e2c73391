package refkube

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

var immutableByKind = map[string][]string{
	"Deployment.apps": {"spec.selector"},
	"Job.batch": {
		"spec.backoffLimitPerIndex", "spec.completionMode", "spec.completions", "spec.managedBy",
		"spec.podFailurePolicy", "spec.selector", "spec.successPolicy", "spec.template",
	},
	"Secret":  {"type"},
	"Service": {"spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ipFamilies", "spec.loadBalancerClass"},
}

// immutableFields lists the fields of an object for whose change it may be replaced.
func immutableFields(existing *cluster.Object) []string {
	kind := cluster.RefOf(existing).GroupKind()
	if (kind == "ConfigMap" || kind == "Secret") && existing.Object["immutable"] == true {
		return slices.Concat(immutableByKind[kind], []string{"binaryData", "data", "immutable", "stringData"})
	}
	return immutableByKind[kind]
}

// needsReplacing reports whether an update was refused only because it edits an immutable field.
// An object that the server would refuse as a new one too must not cost the old one its life.
func (c *call) needsReplacing(ctx context.Context, refused error, edits changes, existing, wanted *cluster.Object) bool {
	return apierrors.IsInvalid(refused) && len(edits.touching(immutableFields(existing)...)) > 0 &&
		refusal(c.cluster.DryCreate(ctx, wanted)) == nil
}
