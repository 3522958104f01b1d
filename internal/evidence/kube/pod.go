package kube

import (
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// The states of a container.
const (
	running    = "running"
	waiting    = "waiting"
	terminated = "terminated"
)

type pod struct {
	node            string
	reason, message string // why the pod as a whole failed, as when it is evicted
	containers      []container
}

type container struct {
	name     string
	restarts int
	states   []state
}

// state is a container's current state, or its last.
type state struct {
	line                  int
	name, reason, message string
	exitCode              *int
	started, finished     time.Time
}

func (p *pod) container() *container { return &p.containers[len(p.containers)-1] }

func (p *pod) state() *state {
	states := p.container().states
	return &states[len(states)-1]
}

func (c *container) enter(name string, line int) {
	c.states = append(c.states, state{name: name, line: line})
}

func (s *state) setExitCode(value string) {
	if code, err := strconv.Atoi(value); err == nil {
		s.exitCode = &code
	}
}

func podStatusFields() fields {
	details := fields{
		"reason":     stringField(func(r *resource) *string { return &r.pod.state().reason }),
		"message":    stringField(func(r *resource) *string { return &r.pod.state().message }),
		"startedAt":  timeField(func(r *resource) *time.Time { return &r.pod.state().started }),
		"finishedAt": timeField(func(r *resource) *time.Time { return &r.pod.state().finished }),
		"exitCode":   {set: func(r *resource, value string) { r.pod.state().setExitCode(value) }},
	}
	states := &field{keys: fields{}}
	for _, name := range []string{running, waiting, terminated} {
		states.keys[name] = &field{keys: details, enter: func(r *resource, line int) { r.pod.container().enter(name, line) }}
	}
	statuses := &field{
		enter: func(r *resource, _ int) { r.pod.containers = append(r.pod.containers, container{}) },
		keys: fields{
			"name":         stringField(func(r *resource) *string { return &r.pod.container().name }),
			"restartCount": intField(func(r *resource) *int { return &r.pod.container().restarts }),
			"state":        states, "lastState": states,
		},
	}
	return fields{
		"containerStatuses": statuses, "initContainerStatuses": statuses, "ephemeralContainerStatuses": statuses,
		"reason":  stringField(func(r *resource) *string { return &r.pod.reason }),
		"message": stringField(func(r *resource) *string { return &r.pod.message }),
	}
}

// newPodRecords returns a record for each state of each container, and one
// without a container if the whole pod was stopped.
func (r *resource) newPodRecords(file string) []*ci.Record {
	var records []*ci.Record
	if r.pod.reason != "" {
		podState := state{line: r.line, name: terminated, reason: r.pod.reason, message: r.pod.message}
		records = append(records, r.newStateRecord(file, container{}, podState))
	}
	for _, c := range r.pod.containers {
		for _, s := range c.states {
			records = append(records, r.newStateRecord(file, c, s))
		}
	}
	return records
}

func (r *resource) newStateRecord(file string, c container, s state) *ci.Record {
	rec := &ci.Record{
		Kind: ci.Container, File: file, Line: s.line,
		Time: s.started, Level: s.getLevel(),
		Namespace: r.namespace, Object: r.name, ObjectKind: "Pod", Container: c.name, Node: r.pod.node,
		Type: s.name, Reason: s.reason, ExitCode: s.exitCode, Restarts: c.restarts, Message: s.String(),
	}
	if s.name == terminated {
		rec.Time = s.finished
	}
	if c.name == "" {
		rec.Text = formatRecord(rec, "pod")
	} else {
		rec.Text = formatRecord(rec, "container", c.name, "of")
	}
	return rec
}

func (s state) getLevel() string {
	switch {
	case s.name == terminated && (s.exitCode == nil || *s.exitCode != 0 || s.reason == "OOMKilled"):
		return ci.LevelError
	case s.name == waiting && s.reason != "ContainerCreating" && s.reason != "PodInitializing":
		return ci.LevelWarning
	}
	return ci.LevelInfo
}

// String reads as "terminated: OOMKilled, exit code 137: the termination message".
func (s state) String() string {
	message := s.name
	if s.reason != "" {
		message += ": " + s.reason
	}
	if s.exitCode != nil {
		message += ", exit code " + strconv.Itoa(*s.exitCode)
	}
	if detail := strings.TrimSpace(s.message); detail != "" {
		message += ": " + detail
	}
	return message
}
