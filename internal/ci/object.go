package ci

import (
	"iter"
	"strings"
	"time"
)

// Object is what a job's files say about one Kubernetes object.
type Object struct {
	ObjectRef
	// Location is that of the resource, or else of the object's first event.
	Location
	// Resource is nil if the object is known only from events or owner references.
	Resource *Resource
	// Events holds the time span of each reason among the object's Normal events.
	Events []EventSpan
	// Warnings holds the latest Warning event of each reason and message prefix.
	Warnings []*Record
}

// ObjectRef identifies an object. UID is empty if the source omits it.
type ObjectRef struct {
	Kind, Namespace, Name, UID string
}

// EventSpan is the time from the first to the last event with one reason.
type EventSpan struct {
	Reason string
	Window
}

// Resource is the last recorded state of an object before its deletion.
type Resource struct {
	Version          int // metadata.resourceVersion; negative if only a terminating state is known
	Created, Deleted time.Time
	Started          time.Time // status.startTime
	Owners           []ObjectRef

	Generation, ObservedGeneration int
	// DesiredReplicas is nil for a kind without replicas.
	DesiredReplicas *int
	ReadyReplicas   int
	Phase           string
	Conditions      []Condition

	// Labels is kept for pods and nodes only.
	Labels map[string]string
	// Selector is a service's pod selector, or the node selector of a pod or of a workload's pods.
	Selector map[string]string

	// The remaining fields describe a pod.
	Node, Scheduler string
	Claims          []string // names of PersistentVolumeClaims
	// ContainerFaults holds the container states of level warning or error.
	ContainerFaults []*Record
}

// Condition is one item of status.conditions.
type Condition struct {
	Type, Status, Reason, Message string
	Changed                       time.Time // lastTransitionTime
	Line                          int
}

// NamePrefixes yields an object's name and then the names that its owners may
// have. Kubernetes names a generated object after its owner, so these are the
// name's prefixes: "cart-api-5f6d-x2v9q", "cart-api-5f6d", "cart-api", "cart".
func NamePrefixes(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name != "" && yield(name) {
			name = name[:max(strings.LastIndexByte(name, '-'), 0)]
		}
	}
}
