package ci

import "time"

// RecordKind is the type of evidence that a record holds.
type RecordKind string

// The kinds of record.
const (
	Log       RecordKind = "log"
	Event     RecordKind = "event"
	Container RecordKind = "container"
	// Status is a condition or another part of a resource's status. Such records
	// are derived from the objects of a failure, and are not produced by readers.
	Status RecordKind = "status"
)

// The levels of a record.
const (
	LevelDebug   = "debug"
	LevelInfo    = "info"
	LevelWarning = "warning"
	LevelError   = "error"
	LevelFatal   = "fatal"
)

// Clock is the precision of the timestamps in a record's source.
type Clock uint8

// Until the job's dates complete them, partial times are in year 0, and times
// without a date are on its first of January.
const (
	Exact   Clock = iota // complete, or zero when there is none
	NoYear               // klog, the journal
	NoDate               // a copied event table
	Rounded              // computed from an age that kubectl printed, or zero
)

// Record is one piece of evidence: a log entry, a Kubernetes event, or the
// state of a container.
type Record struct {
	Kind RecordKind `json:"kind"`
	Location
	// Time is when it was last seen, and First when it was first seen if it repeated.
	Time  time.Time `json:"time,omitzero"`
	First time.Time `json:"first,omitzero"`
	Clock Clock     `json:"-"`
	// Level is debug, info, warning, error or fatal.
	Level     string `json:"level,omitempty"`
	Namespace string `json:"namespace"`
	// Object is the bare name of the Kubernetes object, and ObjectKind its kind.
	Object     string `json:"object"`
	ObjectKind string `json:"object_kind,omitempty"`
	Container  string `json:"container,omitempty"`
	Node       string `json:"node,omitempty"`
	// Component is the reporter: an event's source, a journal's unit, a logger.
	Component string `json:"component,omitempty"`
	// Type is an event's Normal or Warning, or a container's running, waiting or terminated.
	Type   string `json:"type,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Count is how often an event occurred; it is at least 1 for every event.
	Count    int  `json:"count,omitempty"`
	ExitCode *int `json:"exit_code,omitempty"`
	Restarts int  `json:"restarts,omitempty"`
	// EventUID is the event's own UID. A watch stream repeats it with each update.
	EventUID string `json:"-"`
	// Message is the parsed message. For a structured log entry it is the
	// message and the error, joined by ": ".
	Message string `json:"message"`
	// Text is the raw log entry, or one readable line for an event or container.
	Text string `json:"text"`
}

// Window is the time over which the record was seen.
func (r *Record) Window() Window { return Window{}.Including(r.First).Including(r.Time) }
