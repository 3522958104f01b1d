package correlate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

type readiness uint8

const (
	readinessUnknown readiness = iota
	ready
	notReady
)

// getReadiness returns what an object's resource says about its readiness.
func getReadiness(n *node) readiness {
	resource := n.Resource
	if resource == nil {
		return readinessUnknown
	}
	var isReady bool
	switch n.Kind {
	case "Pod":
		isReady = resource.Phase == "Succeeded" || isConditionTrue(resource, "Ready")
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ReplicationController":
		isReady = resource.ObservedGeneration >= resource.Generation && max(resource.ReadyReplicas, countDeletedReadyPods(n)) >= getDesiredReplicas(resource)
	case "Job":
		isReady = isConditionTrue(resource, "Complete")
	case "PersistentVolumeClaim":
		isReady = resource.Phase == "Bound"
	default:
		return getConditionReadiness(resource)
	}
	if isReady {
		return ready
	}
	return notReady
}

// countDeletedReadyPods returns how many of a workload's pods were ready when they
// were deleted, or 0 if it has any other pod or fails to create one. The deletion
// of a namespace removes pods first, so a workload's last status shows none ready.
func countDeletedReadyPods(workload *node) int {
	if isConditionTrue(workload.Resource, "ReplicaFailure") {
		return 0
	}
	pods := workload.children
	if workload.Kind == "Deployment" {
		pods = nil
		for _, replicaSet := range workload.children {
			pods = append(pods, replicaSet.children...)
		}
	}
	if slices.ContainsFunc(pods, func(pod *node) bool {
		return pod.Kind != "Pod" || getReadiness(pod) != ready || pod.Resource.Deleted.IsZero()
	}) {
		return 0
	}
	return len(pods)
}

// getConditionReadiness applies the API conventions to a kind that it does not know.
func getConditionReadiness(resource *ci.Resource) readiness {
	if resource.ObservedGeneration > 0 && resource.ObservedGeneration < resource.Generation {
		return notReady
	}
	for _, conditionType := range []string{"Ready", "Available", "Succeeded", "Programmed", "Accepted"} {
		if condition := findCondition(resource, conditionType); condition != nil {
			if condition.Status == "True" {
				return ready
			}
			return notReady
		}
	}
	if slices.ContainsFunc(resource.Conditions, func(c ci.Condition) bool { return hasNegativePolarity(c) && c.Status == "True" }) {
		return notReady
	}
	return readinessUnknown
}

func getDesiredReplicas(resource *ci.Resource) int { return *cmp.Or(resource.DesiredReplicas, new(1)) }

func findCondition(resource *ci.Resource, conditionType string) *ci.Condition {
	if i := slices.IndexFunc(resource.Conditions, func(c ci.Condition) bool { return c.Type == conditionType }); i >= 0 {
		return &resource.Conditions[i]
	}
	return nil
}

func isConditionTrue(resource *ci.Resource, conditionType string) bool {
	condition := findCondition(resource, conditionType)
	return condition != nil && condition.Status == "True"
}

// hasNegativePolarity reports whether True is the abnormal status of a condition.
func hasNegativePolarity(c ci.Condition) bool {
	return slices.ContainsFunc([]string{"Failure", "Failed", "Stalled", "Degraded", "Error", "Pressure", "Unavailable", "Suspended", "DisruptionTarget"},
		func(suffix string) bool { return strings.HasSuffix(c.Type, suffix) })
}
