package main

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/diff/kubetypes"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// declaredDefault is a "+default" marker in k8s.io/api, which generators copy into CRDs.
type declaredDefault struct {
	typeName, field string
	// value is canonical JSON.
	value string
	// since is the release that added the marker. Kubernetes itself applied the default before that too.
	since kuberelease.Release
}

// declaredDefaults is kept by hand, since OpenAPI v2 specs have no defaults.
// A test holds it to the markers in the core group of the linked k8s.io/api.
var declaredDefaults = []declaredDefault{
	{"core.v1.ContainerPort", "protocol", `"TCP"`, 20},
	{"core.v1.ServicePort", "protocol", `"TCP"`, 21},
	{"core.v1.GRPCAction", "service", `""`, 23},
	{localReference, "name", `""`, 30},
	{"core.v1.AzureDiskVolumeSource", "cachingMode", `"ReadWrite"`, 31},
	{"core.v1.AzureDiskVolumeSource", "fsType", `"ext4"`, 31},
	{"core.v1.AzureDiskVolumeSource", "kind", `"Shared"`, 31},
	{"core.v1.AzureDiskVolumeSource", "readOnly", `false`, 31},
	{"core.v1.ISCSIPersistentVolumeSource", "iscsiInterface", `"default"`, 31},
	{"core.v1.ISCSIVolumeSource", "iscsiInterface", `"default"`, 31},
	{"core.v1.RBDPersistentVolumeSource", "keyring", `"/etc/ceph/keyring"`, 31},
	{"core.v1.RBDPersistentVolumeSource", "pool", `"rbd"`, 31},
	{"core.v1.RBDPersistentVolumeSource", "user", `"admin"`, 31},
	{"core.v1.RBDVolumeSource", "keyring", `"/etc/ceph/keyring"`, 31},
	{"core.v1.RBDVolumeSource", "pool", `"rbd"`, 31},
	{"core.v1.RBDVolumeSource", "user", `"admin"`, 31},
	{"core.v1.ScaleIOPersistentVolumeSource", "fsType", `"xfs"`, 31},
	{"core.v1.ScaleIOPersistentVolumeSource", "storageMode", `"ThinProvisioned"`, 31},
	{"core.v1.ScaleIOVolumeSource", "fsType", `"xfs"`, 31},
	{"core.v1.ScaleIOVolumeSource", "storageMode", `"ThinProvisioned"`, 31},
	{"core.v1.ReplicationControllerSpec", "minReadySeconds", `0`, 33},
	{"core.v1.ReplicationControllerSpec", "replicas", `1`, 33},
	{"core.v1.FileKeySelector", "optional", `false`, 34},
}

// localReference is the type of a reference to an object in the same namespace, and inlinesLocalReference lists the types
// whose Go structs inline it. Generators give those its markers too, which the specs do not show.
const localReference = "core.v1.LocalObjectReference"

var inlinesLocalReference = []string{
	"core.v1.ConfigMapEnvSource", "core.v1.ConfigMapKeySelector", "core.v1.ConfigMapProjection", "core.v1.ConfigMapVolumeSource",
	"core.v1.SecretEnvSource", "core.v1.SecretKeySelector", "core.v1.SecretProjection",
}

// addMarkers adds to the table of types what Kubernetes' specs lack, and CRD generators read from its Go source. That
// is the markers, which are comments such as +default and +structType=atomic. Besides the declared defaults, each type
// that inlines LocalObjectReference gets that type's fields and markers.
func addMarkers(table kubetypes.Table) error {
	for _, declared := range declaredDefaults {
		t := table[declared.typeName]
		if t == nil || t.Fields[declared.field] == nil {
			return fmt.Errorf("no spec has the field %s of %s, which has a default", declared.field, declared.typeName)
		}
		t.Fields[declared.field].Default = declared.value
		t.Fields[declared.field].DefaultSince = declared.since
	}

	for _, name := range inlinesLocalReference {
		if table[name] == nil {
			return fmt.Errorf("no spec has %s, which inlines %s", name, localReference)
		}
		everyRelease := kuberelease.From(1)
		table[name].Add(table[localReference], everyRelease)
	}
	return nil
}
