package scan

import (
	"fmt"
	"testing"
)

// autoscalerOf returns an autoscaler whose target, on line 4, is a Deployment in an apiVersion.
func autoscalerOf(apiVersion string) string {
	spec := fmt.Sprintf("spec: {scaleTargetRef: {apiVersion: %s, kind: Deployment, name: web}}", apiVersion)
	return object("autoscaling/v1", "HorizontalPodAutoscaler", spec)
}

func TestReferences(t *testing.T) {
	const (
		unserved      = "4 risky reference-unserved: field "
		oldDeployment = "{apiVersion: extensions/v1beta1, kind: Deployment}"
		wasRemoved    = ` of "x" refers to extensions/v1beta1/Deployment, which was removed in 1.16, use apps/v1`
	)
	checkCases(t, map[string]findingCase{
		"a scale target": {
			targets: "1.25",
			content: autoscalerOf("extensions/v1beta1"),
			want:    []string{unserved + "spec.scaleTargetRef" + wasRemoved},
		},
		"before the removal":              {targets: "1.15", content: autoscalerOf("extensions/v1beta1")},
		"a custom resource as the target": {targets: "1.25", content: autoscalerOf("example.com/v1beta1")},
		"an object metric": {
			targets: "1.25",
			content: object("autoscaling/v2", "HorizontalPodAutoscaler",
				"spec: {metrics: [{type: Pods}, {object: {describedObject: {apiVersion: extensions/v1beta1, kind: Ingress}}}]}"),
			want: []string{
				unserved + `spec.metrics.object.describedObject of "x" ` +
					`refers to extensions/v1beta1/Ingress, which was removed in 1.22, use networking.k8s.io/v1`,
			},
		},
		"an owner needs its version too": {
			targets: "1.20",
			content: "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  ownerReferences: [{apiVersion: batch/v1, kind: CronJob}]\n  name: x",
			want: []string{
				unserved + `metadata.ownerReferences of "x" refers to batch/v1/CronJob, which arrives in 1.21, use batch/v1beta1`,
			},
		},
		"a policy's parameters": {
			targets: "1.38",
			content: object("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy",
				"spec: {paramKind: {apiVersion: resource.k8s.io/v1beta1, kind: DeviceClass}}"),
			want: []string{
				unserved + `spec.paramKind of "x" ` +
					`refers to resource.k8s.io/v1beta1/DeviceClass, which is planned to be removed in 1.38, use resource.k8s.io/v1`,
			},
		},
		"anywhere in a custom resource's spec": {
			targets: "1.25",
			content: object("example.com/v1", "Scaler", "spec: {kind: a, steps: [1, {targetRef: "+oldDeployment+"}]}"),
			want:    []string{unserved + "spec.steps.targetRef" + wasRemoved},
		},
		"records": {
			targets: "1.25",
			content: stream(
				object("v1", "Event", "involvedObject: "+oldDeployment),
				object("autoscaling/v2", "HorizontalPodAutoscaler", "status: {currentMetrics: [{object: {describedObject: "+oldDeployment+"}}]}"),
				object("example.com/v1", "Report", "results: ["+oldDeployment+"]", "status: {seen: "+oldDeployment+"}"),
			),
		},
	})
}

func TestOnlyACustomResourcesReferenceIsUncertain(t *testing.T) {
	custom := object("example.com/v1", "Scaler", "spec: {targetRef: {apiVersion: apps/v1beta2, kind: Deployment}}")
	findings := scanOf(t, "1.25", stream(autoscalerOf("extensions/v1beta1"), custom)).Result().Findings

	if len(findings) != 2 || findings[0].Hit.IsUncertain() || !findings[1].Hit.IsUncertain() {
		t.Errorf("findings: %+v", findings)
	}
}

func TestAnAutoscalersTargetIsUncertainWhileItsGroupServesTheKind(t *testing.T) {
	for apiVersion, isUncertain := range map[string]bool{"apps/v1beta2": true, "extensions/v1beta1": false} {
		findings := scanOf(t, "1.25", autoscalerOf(apiVersion)).Result().Findings
		if len(findings) != 1 || findings[0].Hit.IsUncertain() != isUncertain {
			t.Errorf("%s gives %+v", apiVersion, findings)
		}
	}
}
