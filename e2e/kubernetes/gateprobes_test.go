//go:build e2e

package kubernetes

// gateProbes each use a field or a value that some release has off by default, or a near one that is always on.
var gateProbes = []gateProbe{
	inPod(`preemptionPolicy: Never`),
	inPod(`overhead: {cpu: "1"}`),
	inPod(`setHostnameAsFQDN: true`),
	inPod(`os: {name: linux}`),
	inPod(`hostUsers: false`),
	inPod(`hostnameOverride: a`),
	inPod(`securityContext: {fsGroupChangePolicy: OnRootMismatch}`),
	inPod(`securityContext: {supplementalGroupsPolicy: Strict}`),
	inPod(`securityContext: {seLinuxChangePolicy: Recursive}`),
	inPod(`securityContext: {seLinuxChangePolicy: MountOption}`),
	inPod(`securityContext: {appArmorProfile: {type: RuntimeDefault}}`),
	inPod(`resources: {limits: {cpu: "1"}}`),
	inPod(`resourceClaims: [{name: a, resourceClaimName: a}]`),
	inPod(`schedulingGates: [{name: a}]`),
	inPod(`tolerations: [{key: a, operator: Gt, value: "1"}]`),
	inPod(`tolerations: [{key: a, operator: Exists}]`),
	inPod(`affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, namespaceSelector: {}}]}}`),
	inPod(`affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, matchLabelKeys: [b]}]}}`),
	inPod(`affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, mismatchLabelKeys: [b]}]}}`),
	inPod(`topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}]`),
	inPod(`topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, minDomains: 2}]`),
	inPod(`topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [b]}]`),
	inPod(`topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, nodeAffinityPolicy: Ignore}]`),
	inPod(`topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, nodeTaintsPolicy: Honor}]`),
	inPod(`initContainers: [{name: b, image: b, restartPolicy: Always}]`),
	inPod(`initContainers: [{name: b, image: b, restartPolicy: Never}]`),
	inPod(`hostUsers: false, initContainers: [{name: b, image: b, securityContext: {procMount: Unmasked}}]`),
	inPod(`hostNetwork: true, securityContext: {windowsOptions: {hostProcess: true}}`),

	inContainer(`securityContext: {procMount: Default}`),
	inContainer(`securityContext: {windowsOptions: {runAsUserName: a, gmsaCredentialSpecName: a}}`),
	inContainer(`ports: [{containerPort: 80, protocol: SCTP}]`),
	inContainer(`startupProbe: {exec: {command: [a]}}`),
	inContainer(`livenessProbe: {exec: {command: [a]}, terminationGracePeriodSeconds: 5}`),
	inContainer(`livenessProbe: {grpc: {port: 80}}`),
	inContainer(`resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]`),
	inContainer(`lifecycle: {preStop: {sleep: {seconds: 5}}}`),
	inContainer(`lifecycle: {preStop: {sleep: {seconds: 0}}}`),
	inContainer(`restartPolicy: Never`),
	inContainer(`restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]`),
	inContainer(`env: [{name: a, valueFrom: {fieldRef: {fieldPath: status.hostIPs}}}]`),
	inContainer(`env: [{name: a, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi}}}]`),
	inContainer(`env: [{name: a, valueFrom: {fileKeyRef: {volumeName: v, path: a, key: a}}}]`),
	inContainer(`volumeMounts: [{name: v, mountPath: /a, subPathExpr: a}]`),
	inContainer(`volumeMounts: [{name: v, mountPath: /a, readOnly: true, recursiveReadOnly: Enabled}]`),

	inPod(`os: {name: linux}, initContainers: [{name: b, image: b, lifecycle: {stopSignal: SIGINT}}]`),
	inPod(`volumes: [{name: a, csi: {driver: a}}]`),
	inPod(`volumes: [{name: a, image: {reference: a}}]`),
	inPod(`volumes: [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]`),
	inPod(`volumes: [{name: a, projected: {sources: [{clusterTrustBundle: {name: a, path: a}}]}}]`),
	inPod(`volumes: [{name: a, projected: {sources: [{podCertificate: {signerName: a.example/b, keyType: ED25519, credentialBundlePath: a}}]}}]`),

	inClaim(`accessModes: [ReadWriteOncePod]`),
	inClaim(`volumeAttributesClassName: a`),
	inClaim(`dataSource: {kind: PersistentVolumeClaim, name: a}`),
	inClaim(`dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: a}`),
	inClaim(`dataSourceRef: {apiGroup: a.example, kind: Backup, name: a}`),
	inClaim(`dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: b}`),

	inJob(`ttlSecondsAfterFinished: 5`),
	inJob(`suspend: true`),
	inJob(`completionMode: Indexed, completions: 2`),
	inJob(`podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}`),
	inJob(`completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1, maxFailedIndexes: 1`),
	inJob(`completionMode: Indexed, completions: 2, successPolicy: {rules: [{succeededCount: 1}]}`),
	inJob(`podReplacementPolicy: Failed`),
	inJob(`managedBy: a.example/b`),

	inCronJob(`timeZone: Etc/UTC`),

	inDaemonSet(`updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}`),

	inStatefulSet(`minReadySeconds: 5`),
	inStatefulSet(`ordinals: {start: 1}`),
	inStatefulSet(`persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}`),
	inStatefulSet(`updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 2}}`),
	inStatefulSet(`updateStrategy: {type: Recreate}`),

	inCRDVersion(`selectableFields: [{jsonPath: .a}]`),

	inCRDField(`type: string, default: a`),
	inCRDField(`type: integer, x-kubernetes-validations: [{rule: self > 0}]`),
	inCRDField(`type: integer, x-kubernetes-validations: [{rule: self > 0, messageExpression: "'a'"}]`),
	inCRDField(`type: integer, x-kubernetes-validations: [{rule: oldSelf.hasValue(), optionalOldSelf: true}]`),
	inCRDField(`type: array, maxItems: 5, items: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}`),
}

// gateProbe is a valid object of a kind. Its spec is base, with the top-level fields of change put in at a path.
type gateProbe struct {
	apiVersion, kind, plural string
	base                     string
	// path has a key for each object on the way. A list stands for its first item.
	path   []string
	change string
}

const (
	podTemplate = `template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], volumes: [{name: v, emptyDir: {}}]}}`
	workload    = `selector: {matchLabels: {a: b}}, ` + podTemplate
	job         = `template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}`
	claim       = `accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}`
	crd         = `group: a.example, scope: Cluster, names: {kind: Probe, plural: probes}, versions: [{name: v1, served: true, ` +
		`storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}}]`
)

func inPod(change string) gateProbe {
	return gateProbe{"apps/v1", "Deployment", "deployments", workload, []string{"template", "spec"}, change}
}

func inContainer(change string) gateProbe {
	probe := inPod(change)
	probe.path = append(probe.path, "containers")
	return probe
}

func inClaim(change string) gateProbe {
	return gateProbe{"v1", "PersistentVolumeClaim", "persistentvolumeclaims", claim, nil, change}
}

func inJob(change string) gateProbe { return gateProbe{"batch/v1", "Job", "jobs", job, nil, change} }

func inCronJob(change string) gateProbe {
	return gateProbe{"batch/v1", "CronJob", "cronjobs", `schedule: "@daily", jobTemplate: {spec: {` + job + `}}`, nil, change}
}

func inDaemonSet(change string) gateProbe {
	return gateProbe{"apps/v1", "DaemonSet", "daemonsets", workload, nil, change}
}

func inStatefulSet(change string) gateProbe {
	return gateProbe{"apps/v1", "StatefulSet", "statefulsets", workload, nil, change}
}

func inCRDVersion(change string) gateProbe {
	return gateProbe{"apiextensions.k8s.io/v1", crdKind, "customresourcedefinitions", crd, []string{"versions"}, change}
}

func inCRDField(change string) gateProbe {
	probe := inCRDVersion(change)
	probe.path = append(probe.path, "schema", "openAPIV3Schema", "properties", "a")
	return probe
}
