package k8sversions

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// gates lists, by hand, the feature gates of pods, workloads and CRDs that some release since 1.14 has off by default.
// The defaults are those of pkg/features in a late patch of each release of Kubernetes, and the fields are those that
// its server drops or refuses. A gate that is off in the table's newest release is taken to stay off.
//
// A test names each "+featureGate" tag in the linked k8s.io/api that the list lacks. Not every gated field has a tag.
var gates = slices.Concat(podGates, containerGates, volumeGates, workloadGates, crdGates)

// These are the Go types that have the most gated fields.
const (
	podSpec   = "PodSpec"
	jobSpec   = "JobSpec"
	claimSpec = "PersistentVolumeClaimSpec"
)

// podGates are the gates of a pod as a whole, and of its scheduling.
var podGates = []*Gate{
	{Name: "NonPreemptingPriority", Off: kuberelease.Between(15, 18), fields: []gatedField{
		{in: podSpec, path: "preemptionPolicy", except: []string{`"PreemptLowerPriority"`}},
	}},
	{Name: "EphemeralContainers", Off: kuberelease.Between(16, 22), fields: []gatedField{
		{in: podSpec, path: "ephemeralContainers"},
	}},
	{Name: "EvenPodsSpread", Off: kuberelease.Between(16, 17), fields: []gatedField{
		{in: podSpec, path: "topologySpreadConstraints"},
	}},
	{Name: "PodOverhead", Off: kuberelease.Between(16, 17), fields: []gatedField{
		{in: podSpec, path: "overhead", except: []string{`{}`}},
	}},
	{Name: "ConfigurableFSGroupPolicy", Off: kuberelease.Between(18, 19), fields: []gatedField{
		{in: podSpec, path: "securityContext.fsGroupChangePolicy", except: []string{`"Always"`}},
	}},
	{Name: "SetHostnameAsFQDN", Off: kuberelease.Only(19), fields: []gatedField{
		{in: podSpec, path: "setHostnameAsFQDN", except: []string{`false`}},
	}},
	{Name: "PodAffinityNamespaceSelector", Off: kuberelease.Only(21), fields: []gatedField{
		{in: "PodAffinityTerm", path: "namespaceSelector"},
	}},
	{Name: "IdentifyPodOS", Off: kuberelease.Only(23), fields: []gatedField{
		{in: podSpec, path: "os"},
	}},
	{Name: "MinDomainsInPodTopologySpread", Off: kuberelease.Between(24, 26), fields: []gatedField{
		{in: "TopologySpreadConstraint", path: "minDomains", except: []string{`1`}},
	}},
	{Name: "MatchLabelKeysInPodTopologySpread", Off: kuberelease.Between(25, 26), fields: []gatedField{
		{in: "TopologySpreadConstraint", path: "matchLabelKeys"},
	}},
	{Name: "NodeInclusionPolicyInPodTopologySpread", Off: kuberelease.Only(25), fields: []gatedField{
		{in: "TopologySpreadConstraint", path: "nodeAffinityPolicy", except: []string{`"Honor"`}},
		{in: "TopologySpreadConstraint", path: "nodeTaintsPolicy", except: []string{`"Ignore"`}},
	}},
	{
		Name: "UserNamespacesSupport", Off: kuberelease.Between(25, 32),
		formerName: "UserNamespacesStatelessPodsSupport", renamedIn: 28,
		fields: []gatedField{{in: podSpec, path: "hostUsers", except: []string{`true`}}},
	},
	{Name: "DynamicResourceAllocation", Off: kuberelease.Between(26, 33), fields: []gatedField{
		{in: podSpec, path: "resourceClaims"},
		{in: "Container", path: "resources.claims"},
		{in: "EphemeralContainer", path: "resources.claims"},
	}},
	{Name: "PodSchedulingReadiness", Off: kuberelease.Only(26), fields: []gatedField{
		{in: podSpec, path: "schedulingGates"},
	}},
	{Name: "MatchLabelKeysInPodAffinity", Off: kuberelease.Between(29, 30), fields: []gatedField{
		{in: "PodAffinityTerm", path: "matchLabelKeys"},
		{in: "PodAffinityTerm", path: "mismatchLabelKeys"},
	}},
	{Name: "SELinuxMount", Off: kuberelease.Between(30, 36), fields: []gatedField{
		{in: podSpec, path: "securityContext.seLinuxChangePolicy", only: []string{`"MountOption"`}},
	}},
	{Name: "SupplementalGroupsPolicy", Off: kuberelease.Between(31, 32), fields: []gatedField{
		{in: podSpec, path: "securityContext.supplementalGroupsPolicy", except: []string{`"Merge"`}},
	}},
	{Name: "PodLevelResources", Off: kuberelease.Between(32, 33), fields: []gatedField{
		{in: podSpec, path: "resources", except: []string{`{}`}},
	}},
	{Name: "SELinuxChangePolicy", Off: kuberelease.Only(32), fields: []gatedField{
		{in: podSpec, path: "securityContext.seLinuxChangePolicy"},
	}},
	{Name: "HostnameOverride", Off: kuberelease.Only(34), fields: []gatedField{
		{in: podSpec, path: "hostnameOverride"},
	}},
	{Name: "GenericWorkload", Off: kuberelease.From(35), fields: []gatedField{
		{in: podSpec, path: "workloadRef"},
		{in: podSpec, path: "schedulingGroup"},
	}},
	{Name: "TaintTolerationComparisonOperators", Off: kuberelease.From(35), fields: []gatedField{
		{in: podSpec, path: "tolerations.operator", only: []string{`"Gt"`, `"Lt"`}},
	}},
	{Name: "EvictionRequestAPI", Off: kuberelease.From(37), fields: []gatedField{
		{in: podSpec, path: "evictionResponders"},
	}},
}

// containerGates are the gates of a container, with its probes, hooks and environment.
var containerGates = []*Gate{
	{Name: "ProcMountType", Off: kuberelease.Between(14, 32), fields: []gatedField{
		{in: "SecurityContext", path: "procMount", except: []string{`"Default"`}},
	}},
	{Name: "SCTPSupport", Off: kuberelease.Between(14, 18), fields: []gatedField{
		{in: "ContainerPort", path: "protocol", only: []string{`"SCTP"`}},
	}},
	{Name: "WindowsGMSA", Off: kuberelease.Between(14, 15), fields: []gatedField{
		{in: "WindowsSecurityContextOptions", path: "gmsaCredentialSpec"},
		{in: "WindowsSecurityContextOptions", path: "gmsaCredentialSpecName"},
	}},
	{Name: "StartupProbe", Off: kuberelease.Between(16, 17), fields: []gatedField{
		{in: "Container", path: "startupProbe"},
		{in: "EphemeralContainer", path: "startupProbe"},
	}},
	{Name: "WindowsRunAsUserName", Off: kuberelease.Only(16), fields: []gatedField{
		{in: "WindowsSecurityContextOptions", path: "runAsUserName"},
	}},
	{Name: "DownwardAPIHugePages", Off: kuberelease.Between(20, 22), fields: []gatedField{
		{in: "ResourceFieldSelector", path: "resource", only: []string{`"*.hugepages-*"`}},
	}},
	{Name: "ProbeTerminationGracePeriod", Off: kuberelease.Between(21, 24), fields: []gatedField{
		{in: "Probe", path: "terminationGracePeriodSeconds"},
	}},
	{Name: "WindowsHostProcessContainers", Off: kuberelease.Only(22), fields: []gatedField{
		{in: "WindowsSecurityContextOptions", path: "hostProcess", except: []string{`false`}},
	}},
	// The server keeps this field. It is the kubelet that does not run the probe.
	{Name: "GRPCContainerProbe", Off: kuberelease.Only(23), fields: []gatedField{
		{in: "Probe", path: "grpc"},
	}},
	{Name: "InPlacePodVerticalScaling", Off: kuberelease.Between(27, 32), fields: []gatedField{
		{in: "Container", path: "resizePolicy"},
		{in: "EphemeralContainer", path: "resizePolicy"},
	}},
	{Name: "PodHostIPs", Off: kuberelease.Only(28), fields: []gatedField{
		{in: "EnvVarSource", path: "fieldRef.fieldPath", only: []string{`"status.hostIPs"`}},
	}},
	{Name: "SidecarContainers", Off: kuberelease.Only(28), fields: []gatedField{
		{in: podSpec, path: "initContainers.restartPolicy"},
	}},
	{Name: "PodLifecycleSleepAction", Off: kuberelease.Only(29), fields: []gatedField{
		{in: "LifecycleHandler", path: "sleep"},
	}},
	{Name: "PodLifecycleSleepActionAllowZero", Off: kuberelease.Only(32), fields: []gatedField{
		{in: "SleepAction", path: "seconds", only: []string{`0`}},
	}},
	{Name: "ContainerStopSignals", Off: kuberelease.From(33), fields: []gatedField{
		{in: "Lifecycle", path: "stopSignal"},
	}},
	{Name: "ContainerRestartRules", Off: kuberelease.Only(34), fields: []gatedField{
		{in: podSpec, path: "containers.restartPolicy"},
		{in: podSpec, path: "initContainers.restartPolicy", only: []string{`"Never"`, `"OnFailure"`}},
		{in: "Container", path: "restartPolicyRules"},
		{in: "EphemeralContainer", path: "restartPolicyRules"},
	}},
	{Name: "EnvFiles", Off: kuberelease.Only(34), fields: []gatedField{
		{in: "EnvVarSource", path: "fileKeyRef"},
	}},
	{Name: "RestartAllContainersOnContainerExits", Off: kuberelease.Only(35), fields: []gatedField{
		{in: "ContainerRestartRule", path: "action", only: []string{`"RestartAllContainers"`}},
	}},
	{Name: "GRPCContainerProbeTLS", Off: kuberelease.From(37), fields: []gatedField{
		{in: "GRPCAction", path: "mode", except: []string{`"Plaintext"`}},
	}},
	{Name: "H2CContainerProbe", Off: kuberelease.From(37), fields: []gatedField{
		{in: "HTTPGetAction", path: "protocol", except: []string{`"HTTP1"`}},
	}},
}

// volumeGates are the gates of volumes, their mounts and their claims.
var volumeGates = []*Gate{
	{Name: "CSIInlineVolume", Off: kuberelease.Between(14, 15), fields: []gatedField{
		{in: "Volume", path: "csi"},
	}},
	{Name: "VolumeSnapshotDataSource", Off: kuberelease.Between(14, 16), fields: []gatedField{
		{in: claimSpec, path: "dataSource.kind", only: []string{`"VolumeSnapshot"`}},
	}},
	{Name: "VolumeSubpathEnvExpansion", Off: kuberelease.Only(14), fields: []gatedField{
		{in: "VolumeMount", path: "subPathExpr", except: []string{`""`}},
	}},
	{Name: "VolumePVCDataSource", Off: kuberelease.Only(15), fields: []gatedField{
		{in: claimSpec, path: "dataSource.kind", only: []string{`"PersistentVolumeClaim"`}},
	}},
	{Name: "AnyVolumeDataSource", Off: kuberelease.Between(18, 23), fields: []gatedField{
		{in: claimSpec, path: "dataSourceRef"},
	}},
	{Name: "GenericEphemeralVolume", Off: kuberelease.Between(19, 20), fields: []gatedField{
		{in: "Volume", path: "ephemeral"},
	}},
	{Name: "ReadWriteOncePod", Off: kuberelease.Between(22, 26), fields: []gatedField{
		{in: claimSpec, path: "accessModes", only: []string{`"ReadWriteOncePod"`}},
	}},
	{Name: "CrossNamespaceVolumeDataSource", Off: kuberelease.From(26), fields: []gatedField{
		{in: claimSpec, path: "dataSourceRef.namespace", except: []string{`""`}},
	}},
	{Name: "ClusterTrustBundleProjection", Off: kuberelease.Between(29, 36), fields: []gatedField{
		{in: "VolumeProjection", path: "clusterTrustBundle"},
	}},
	{Name: "VolumeAttributesClass", Off: kuberelease.Between(29, 33), fields: []gatedField{
		{in: claimSpec, path: "volumeAttributesClassName", except: []string{`""`}},
	}},
	{Name: "RecursiveReadOnlyMounts", Off: kuberelease.Only(30), fields: []gatedField{
		{in: "VolumeMount", path: "recursiveReadOnly", except: []string{`"Disabled"`}},
	}},
	{Name: "ImageVolume", Off: kuberelease.Between(31, 34), fields: []gatedField{
		{in: "Volume", path: "image"},
	}},
	{Name: "PodCertificateRequest", Off: kuberelease.Between(34, 36), fields: []gatedField{
		{in: "VolumeProjection", path: "podCertificate"},
	}},
	{Name: "AtomicWriteVolumeUserFields", Off: kuberelease.From(37), fields: []gatedField{
		{in: "ConfigMapVolumeSource", path: "defaultUser"},
		{in: "DownwardAPIVolumeSource", path: "defaultUser"},
		{in: "ProjectedVolumeSource", path: "defaultUser"},
		{in: "SecretVolumeSource", path: "defaultUser"},
		{in: "ClusterTrustBundleProjection", path: "user"},
		{in: "DownwardAPIVolumeFile", path: "user"},
		{in: "KeyToPath", path: "user"},
		{in: "PodCertificateProjection", path: "user"},
		{in: "ServiceAccountTokenProjection", path: "user"},
	}},
	{Name: "EmptyDirVolumeMode", Off: kuberelease.From(37), fields: []gatedField{
		{in: "EmptyDirVolumeSource", path: "mode"},
	}},
	{Name: "VolumeBindMountOptions", Off: kuberelease.From(37), fields: []gatedField{
		{in: "VolumeMount", path: "bindMountOptions"},
	}},
}

// workloadGates are the gates of the kinds that run pods. A CronJob keeps the gated fields of its template, but the
// Jobs that it makes lose them, as the claims of a StatefulSet lose theirs.
var workloadGates = []*Gate{
	{Name: "TTLAfterFinished", Off: kuberelease.Between(14, 20), fields: []gatedField{
		{in: jobSpec, path: "ttlSecondsAfterFinished"},
	}},
	{Name: "DaemonSetUpdateSurge", Off: kuberelease.Only(21), fields: []gatedField{
		{in: "RollingUpdateDaemonSet", path: "maxSurge", except: []string{`0`, `"0%"`}},
	}},
	{Name: "IndexedJob", Off: kuberelease.Only(21), fields: []gatedField{
		{in: jobSpec, path: "completionMode", except: []string{`"NonIndexed"`}},
	}},
	{Name: "SuspendJob", Off: kuberelease.Only(21), fields: []gatedField{
		{in: jobSpec, path: "suspend", except: []string{`false`}},
	}},
	{Name: "StatefulSetMinReadySeconds", Off: kuberelease.Only(22), fields: []gatedField{
		{in: "StatefulSetSpec", path: "minReadySeconds", except: []string{`0`}},
	}},
	{Name: "StatefulSetAutoDeletePVC", Off: kuberelease.Between(23, 26), fields: []gatedField{
		{
			in: "StatefulSetSpec", path: "persistentVolumeClaimRetentionPolicy",
			except: []string{
				`{}`, `{"whenDeleted":"Retain"}`, `{"whenScaled":"Retain"}`, `{"whenDeleted":"Retain","whenScaled":"Retain"}`,
			},
		},
	}},
	{Name: "CronJobTimeZone", Off: kuberelease.Only(24), fields: []gatedField{
		{in: "CronJobSpec", path: "timeZone"},
	}},
	// This was on in 1.35.0, and a patch release turned it off again.
	{Name: "MaxUnavailableStatefulSet", Off: kuberelease.Between(24, 36), fields: []gatedField{
		{in: "RollingUpdateStatefulSetStrategy", path: "maxUnavailable", except: []string{`1`}},
	}},
	{Name: "JobPodFailurePolicy", Off: kuberelease.Only(25), fields: []gatedField{
		{in: jobSpec, path: "podFailurePolicy"},
	}},
	{Name: "StatefulSetStartOrdinal", Off: kuberelease.Only(26), fields: []gatedField{
		{in: "StatefulSetSpec", path: "ordinals", except: []string{`{}`, `{"start":0}`}},
	}},
	{Name: "JobBackoffLimitPerIndex", Off: kuberelease.Only(28), fields: []gatedField{
		{in: jobSpec, path: "backoffLimitPerIndex"},
		{in: jobSpec, path: "maxFailedIndexes"},
		{in: jobSpec, path: "podFailurePolicy.rules.action", only: []string{`"FailIndex"`}},
	}},
	{Name: "JobPodReplacementPolicy", Off: kuberelease.Only(28), fields: []gatedField{
		{in: jobSpec, path: "podReplacementPolicy", except: []string{`"TerminatingOrFailed"`}},
	}},
	{Name: "JobManagedBy", Off: kuberelease.Between(30, 31), fields: []gatedField{
		{in: jobSpec, path: "managedBy", except: []string{`"kubernetes.io/job-controller"`}},
	}},
	{Name: "JobSuccessPolicy", Off: kuberelease.Only(30), fields: []gatedField{
		{in: jobSpec, path: "successPolicy"},
	}},
	{Name: "WorkloadWithJob", Off: kuberelease.From(36), fields: []gatedField{
		{in: jobSpec, path: "scheduling"},
	}},
	{Name: "StatefulSetRecreateStrategy", Off: kuberelease.From(37), fields: []gatedField{
		{in: "StatefulSetSpec", path: "updateStrategy.type", only: []string{`"Recreate"`}},
	}},
}

// crdGates are the gates of CustomResourceDefinitions.
var crdGates = []*Gate{
	{Name: "CustomResourceWebhookConversion", Off: kuberelease.Only(14), fields: []gatedField{
		{in: "CustomResourceConversion", path: "strategy", only: []string{`"Webhook"`}},
	}},
	{Name: "CustomResourceDefaulting", Off: kuberelease.Only(15), fields: []gatedField{
		{in: "JSONSchemaProps", path: "default"},
	}},
	{Name: "CustomResourceValidationExpressions", Off: kuberelease.Between(23, 24), fields: []gatedField{
		{in: "JSONSchemaProps", path: "x-kubernetes-validations"},
	}},
	{Name: "CRDValidationRatcheting", Off: kuberelease.Between(28, 29), fields: []gatedField{
		{in: "ValidationRule", path: "optionalOldSelf", except: []string{`false`}},
	}},
	{Name: "CustomResourceFieldSelectors", Off: kuberelease.Only(30), fields: []gatedField{
		{in: "CustomResourceDefinitionVersion", path: "selectableFields"},
	}},
}
