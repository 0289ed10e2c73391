package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// phase is how far an applied object has come.
type phase int

const (
	pending phase = iota
	ready
	failed
)

// readiness is an object's phase and, unless it is ready, the reason.
type readiness struct {
	phase   phase
	message string
}

// CheckReady returns nil if an object is ready, and otherwise an error that says why it is not.
func CheckReady(object *Object) error {
	if state := readinessOf(object); state.phase != ready {
		return fmt.Errorf("%s is not ready: %s", RefOf(object), state.message)
	}
	return nil
}

// readinessOf tells from an object's status whether it is ready, pending or failed. It follows the kstatus library,
// with two exceptions: a Job must finish, not just start, and a workload that was told not to run is ready at once.
func readinessOf(object *Object) readiness {
	if isIdle(object) {
		return readiness{phase: ready}
	}
	result, err := status.Compute(object)
	if err != nil {
		return readiness{phase: pending, message: err.Error()}
	}

	var conditions []status.BasicCondition
	withStatus, _ := status.GetObjectWithConditions(object.Object)
	if withStatus != nil {
		conditions = withStatus.Status.Conditions
	}
	message := strings.TrimSpace(result.Message) + failureSuffix(conditions)
	isUnfinishedJob := RefOf(object).GroupKind() == "Job.batch" && !slices.ContainsFunc(conditions, isComplete)

	switch {
	case result.Status == status.FailedStatus:
		return readiness{phase: failed, message: message}
	case result.Status != status.CurrentStatus || isUnfinishedJob:
		return readiness{phase: pending, message: message}
	default:
		return readiness{phase: ready}
	}
}

// isIdle reports whether a workload was told not to run, so that there is nothing to wait for:
// a Deployment that is paused or has no replicas, or a Job that is suspended.
func isIdle(object *Object) bool {
	spec, _, _ := unstructured.NestedMap(object.Object, "spec")
	switch RefOf(object).GroupKind() {
	case "Deployment.apps":
		return spec["replicas"] == int64(0) || spec["paused"] == true
	case "Job.batch":
		return spec["suspend"] == true
	}
	return false
}

// isComplete reports whether a condition says that a Job has finished successfully.
func isComplete(condition status.BasicCondition) bool {
	return condition.Type == "Complete" && condition.Status == corev1.ConditionTrue
}

// failureSuffix returns the end of a message that quotes the controller on what went wrong, such as
// " (DeadlineExceeded: Job was active longer than specified deadline)". It is empty if no condition shows a failure.
func failureSuffix(conditions []status.BasicCondition) string {
	var cause strings.Builder
	for _, condition := range conditions {
		switch condition.Type + "=" + string(condition.Status) {
		case "Failed=True", "ReplicaFailure=True", "Progressing=False":
			fmt.Fprintf(&cause, " (%s: %s)", condition.Reason, condition.Message)
		}
	}
	return cause.String()
}

// podProblem says why a pod is not running: a container cannot start or has exited with an error,
// or the pod cannot be scheduled. It returns "" if the pod's status shows none of these.
func podProblem(object *Object) string {
	var pod corev1.Pod
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &pod); err != nil {
		return ""
	}

	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := container.State.Waiting; waiting != nil && waiting.Message != "" {
			return fmt.Sprintf("container %s: %s: %s", container.Name, waiting.Reason, waiting.Message)
		}
		if ended := container.State.Terminated; ended != nil && ended.ExitCode != 0 {
			return fmt.Sprintf("container %s exited with %d (%s)", container.Name, ended.ExitCode, ended.Reason)
		}
	}

	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			return condition.Message
		}
	}
	return ""
}
