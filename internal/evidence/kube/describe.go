package kube

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// description is the object that "kubectl describe" is printing.
type description struct {
	resource
	open             bool
	indent           int
	unknownLineCount int
	inContainers     bool
	inEvents         bool
	inState          bool
}

// The depth of a container's name, its fields, and the details of its state.
const (
	nameDepth   = 2
	fieldDepth  = 4
	detailDepth = 6
)

func (t *TableReader) readDescribeLine(indent int, content []byte, number int) {
	d := &t.description
	if bytes.HasPrefix(content, []byte("Name:")) && (!d.open || d.inEvents || indent <= d.indent) {
		t.endDescription()
		t.header = nil
		*d = description{open: true, indent: indent}
		d.line, d.name = number, string(bytes.TrimSpace(content[len("Name:"):]))
		return
	}
	if !d.open {
		return
	}
	key, value, isField := strings.Cut(string(content), ":")
	value = strings.TrimSpace(value)
	switch depth := indent - d.indent; {
	case d.inEvents || depth <= 0 && !isField:
		if d.unknownLineCount++; d.unknownLineCount > maxUnknownLines {
			t.endDescription()
		}
	case depth == 0:
		d.setTopField(key, value)
		if d.inEvents {
			t.emitStates()
		}
	case d.inContainers && isField:
		d.setContainerField(depth, key, value, number)
	}
}

func (d *description) setTopField(key, value string) {
	switch key {
	case "Namespace":
		d.namespace = value
	case "Kind":
		d.kind = value
	case "Roles":
		d.kind = "Node"
	case "StrategyType":
		d.kind = "Deployment"
	case "Parallelism":
		d.kind = "Job"
	case "Node":
		if d.kind = "Pod"; value != "<none>" {
			d.pod.node, _, _ = strings.Cut(value, "/")
		}
	case "Reason", "Message":
		if d.kind != "Pod" || len(d.pod.containers) > 0 {
			return
		}
		if key == "Reason" {
			d.pod.reason = value
		} else {
			d.pod.message = value
		}
	case "Containers", "Init Containers", "Ephemeral Containers":
		d.kind, d.inContainers = "Pod", true
	case "Conditions", "Volumes", "Readiness Gates":
		d.inContainers = false
	case "Events":
		d.inEvents = true
	}
}

func (d *description) setContainerField(depth int, key, value string, number int) {
	switch {
	case depth == nameDepth && value == "":
		d.pod.containers, d.inState = append(d.pod.containers, container{name: key}), false
	case len(d.pod.containers) == 0:
	case depth == fieldDepth:
		if d.inState = key == "State" || key == "Last State"; d.inState {
			d.pod.container().enter(strings.ToLower(value), number)
		} else if key == "Restart Count" {
			d.pod.container().restarts, _ = strconv.Atoi(value)
		}
	case depth == detailDepth && d.inState:
		d.pod.state().setDetail(key, value)
	}
}

func (s *state) setDetail(key, value string) {
	switch key {
	case "Reason":
		s.reason = value
	case "Message":
		s.message = value
	case "Exit Code":
		s.setExitCode(value)
	case "Started":
		s.started = parseDescribeTime(value)
	case "Finished":
		s.finished = parseDescribeTime(value)
	}
}

func parseDescribeTime(value string) time.Time {
	at, _ := time.Parse(time.RFC1123Z, value)
	return at.UTC()
}

func (t *TableReader) emitStates() {
	d := &t.description
	for _, rec := range d.newPodRecords(t.out.File) {
		// A description has only the first line of a termination message.
		rec.Clock = ci.Rounded
		t.out.Emit(rec)
		if rec.Type == waiting && rec.Level == ci.LevelWarning {
			t.out.Inventory.addEvent(rec, "")
		}
	}
	d.pod = pod{node: d.pod.node}
}

func (t *TableReader) endDescription() {
	t.emitStates()
	t.description = description{}
}
