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

type phase int

const (
	pending phase = iota
	ready
	failed
)

type readiness struct {
	phase   phase
	message string
}

// Unready says why an object is not ready, and is nil when it is.
func Unready(object *Object) error {
	if state := readinessOf(object); state.phase != ready {
		return fmt.Errorf("%s is not ready: %s", RefOf(object), state.message)
	}
	return nil
}

// readinessOf follows kstatus, but for a Job, which must finish, and for what was told not to run.
func readinessOf(object *Object) readiness {
	if isIdle(object) {
		return readiness{phase: ready}
	}
	result, err := status.Compute(object)
	if err != nil {
		return readiness{pending, err.Error()}
	}
	withStatus, _ := status.GetObjectWithConditions(object.Object)
	var conditions []status.BasicCondition
	if withStatus != nil {
		conditions = withStatus.Status.Conditions
	}
	message := strings.TrimSpace(result.Message) + causeIn(conditions)
	switch {
	case result.Status == status.FailedStatus:
		return readiness{failed, message}
	case result.Status != status.CurrentStatus:
		return readiness{pending, message}
	case RefOf(object).GroupKind() == "Job.batch" && !slices.ContainsFunc(conditions, isComplete):
		return readiness{pending, message}
	}
	return readiness{phase: ready}
}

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

func isComplete(condition status.BasicCondition) bool {
	return condition.Type == "Complete" && condition.Status == corev1.ConditionTrue
}

// causeIn ends a message with the controller's own words on what went wrong.
func causeIn(conditions []status.BasicCondition) string {
	var cause strings.Builder
	for _, condition := range conditions {
		switch condition.Type + "=" + string(condition.Status) {
		case "Failed=True", "ReplicaFailure=True", "Progressing=False":
			fmt.Fprintf(&cause, " (%s: %s)", condition.Reason, condition.Message)
		}
	}
	return cause.String()
}

func troubleOf(object *Object) string {
	var pod corev1.Pod
	if runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &pod) != nil {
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
