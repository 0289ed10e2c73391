package main

import (
	"cmp"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// correction overrides the specs and k8s.io/api where they mislead or are silent. Zero fields change nothing.
type correction struct {
	apiVersion          string
	kinds               []string
	deprecated, removed kuberelease.Release
	successor           k8sversions.GroupKind
	instead             string
	// source says where the facts come from.
	source string
}

// These are the sources of the corrections.
const (
	guide       = "https://kubernetes.io/docs/reference/using-api/deprecation-guide/"
	deletedType = "its lifecycle methods in the last tag of https://github.com/kubernetes/api that has the type"
	typeComment = "the type's comment in k8s.io/api/core/v1"
)

const (
	podSecurityPolicy    = "PodSecurityPolicy"
	podSecurityAdmission = "Pod Security Admission"
)

var corrections = []correction{
	// Servers stopped serving these in 1.16. The specs kept them through 1.17, when a flag could still bring them back.
	{
		apiVersion: "extensions/v1beta1",
		kinds:      []string{"DaemonSet", "Deployment", "ReplicaSet", "NetworkPolicy", podSecurityPolicy},
		removed:    16, source: guide,
	},
	{
		apiVersion: "apps/v1beta1", kinds: []string{"ControllerRevision", "Deployment", "StatefulSet"},
		removed: 16, source: guide,
	},
	{
		apiVersion: "apps/v1beta2",
		kinds:      []string{"ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"},
		removed:    16, source: guide,
	},

	{
		apiVersion: "extensions/v1beta1", kinds: []string{podSecurityPolicy},
		deprecated: 11, successor: k8sversions.GroupKind{Group: "policy", Kind: podSecurityPolicy},
		instead: podSecurityAdmission, source: deletedType,
	},
	{
		apiVersion: "policy/v1beta1", kinds: []string{podSecurityPolicy},
		deprecated: 21, instead: podSecurityAdmission, source: deletedType,
	},
	{apiVersion: "autoscaling/v2beta1", kinds: []string{"HorizontalPodAutoscaler"}, deprecated: 22, source: deletedType},
	{apiVersion: "autoscaling/v2beta2", kinds: []string{"HorizontalPodAutoscaler"}, deprecated: 23, source: deletedType},
	{
		apiVersion: "flowcontrol.apiserver.k8s.io/v1alpha1", kinds: []string{"FlowSchema", "PriorityLevelConfiguration"},
		deprecated: 20, source: deletedType,
	},
	{
		apiVersion: "networking.k8s.io/v1alpha1", kinds: []string{"IPAddress", "ServiceCIDR"},
		deprecated: 30, source: deletedType,
	},
	{
		apiVersion: "storagemigration.k8s.io/v1alpha1", kinds: []string{"StorageVersionMigration"},
		deprecated: 33, source: deletedType,
	},
	{
		apiVersion: "apiregistration.k8s.io/v1beta1", kinds: []string{"APIService"},
		deprecated: 19, source: "the warning that servers from 1.19 send",
	},

	{apiVersion: "v1", kinds: []string{"ComponentStatus"}, deprecated: 19, source: typeComment},
	{
		apiVersion: "v1", kinds: []string{"Endpoints"}, deprecated: 33,
		successor: k8sversions.GroupKind{Group: "discovery.k8s.io", Kind: "EndpointSlice"}, source: typeComment,
	},
}

// applyCorrections overrides the Kubernetes lifecycle table with the hand-written list of corrections, which covers the
// removals and deprecations that the specs and k8s.io/api get wrong or leave out. A correction for a kind that no spec
// has is an error, since it is either misspelled or out of date.
func applyCorrections(table *k8sversions.Table) error {
	for _, c := range corrections {
		for _, kind := range c.kinds {
			api := table.API(schema.KindOf(c.apiVersion, kind))
			if api == nil {
				return fmt.Errorf("no spec has %s %s, which has a correction from %s", c.apiVersion, kind, c.source)
			}
			c.applyTo(api)
		}
	}
	return nil
}

// applyTo overrides an API's entry in the lifecycle table with a hand-written correction: the Kubernetes release that
// removed or deprecated it, and what took its place. A zero field of the correction changes nothing.
func (c correction) applyTo(api *k8sversions.API) {
	if c.removed != 0 {
		api.Served = api.Served.Without(kuberelease.From(c.removed))
	}
	api.Deprecated = cmp.Or(c.deprecated, api.Deprecated)
	api.Successor = cmp.Or(c.successor, api.Successor)
	api.Instead = cmp.Or(c.instead, api.Instead)
}
