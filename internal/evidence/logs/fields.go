package logs

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
	"github.com/flakesift/flakesift/internal/evidence/timestamp"
)

// logEntry holds the fields of a log entry in any format.
type logEntry struct {
	at      time.Time
	clock   ci.Clock
	hasZone bool // at is known not to be a local time

	level, message, err string
	logger, unit, host  string
	nestedLine          string // a whole line of another program
	exitCode            *int

	primary        objectRef // by "namespace" and "name"
	secondary      objectRef // by other spellings, which often name a second object
	pod, other     objectRef // by a reference
	reconciledKind string
}

// set stores one field. The first value of a repeated key is kept: loggers put the
// object being reconciled before whatever a call adds.
func (e *logEntry) set(key, value string) {
	var to *string
	switch key {
	case "msg", "message", "Message", "@message":
		to = &e.message
	case "err", "error", "Error", "exception":
		if to = &e.err; value == "null" || value == "<nil>" {
			return
		}
	case "MESSAGE", "log":
		to = &e.nestedLine
	case "level", "lvl", "severity", "levelname", "log.level", "@level":
		to, value = &e.level, parseLevel(value)
	case "PRIORITY":
		to, value = &e.level, parseSyslogPriority(value)
	case "ts", "time", "timestamp", "@timestamp", "t", "asctime", "__REALTIME_TIMESTAMP":
		if e.at.IsZero() {
			e.at, e.hasZone = timestamp.Parse(value), key != "asctime"
		}
	case "logger", "component":
		to = &e.logger
	case "SYSLOG_IDENTIFIER":
		e.unit = value
	case "_SYSTEMD_UNIT":
		to, value = &e.unit, strings.TrimSuffix(value, ".service")
	case "_HOSTNAME":
		to = &e.host
	case "namespace":
		to = &e.primary.namespace
	case "name":
		to = &e.primary.name
	case "Namespace", "ns", "podNamespace", "Request.Namespace":
		to = &e.secondary.namespace
	case "Name", "Request.Name":
		to = &e.secondary.name
	case "controllerKind", "reconciler kind", "reconcilerKind":
		to = &e.reconciledKind
	case "kind", "webhookKind":
		to = &e.primary.kind
	case "pod", "Pod", "podName":
		e.pod = cmp.Or(e.pod, parseReference(value))
	case "object", "obj", "request", "key":
		e.other = cmp.Or(e.other, parseReference(value))
	case "container", "containerName":
		to = &e.primary.container
	case "node", "nodeName":
		to, value = &e.primary.node, parseReference(value).name
	case "exitCode":
		if code, err := strconv.Atoi(value); err == nil {
			e.exitCode = &code
		}
	}
	if to != nil && *to == "" {
		*to = value
	}
}

// parseReference reads "name", "namespace/name", "name_namespace(uid)" or an
// object with those two keys.
func parseReference(value string) objectRef {
	if strings.HasPrefix(value, "{") {
		var ref objectRef
		visitMembers(value, func(key, value string) {
			switch key {
			case "namespace":
				ref.namespace = value
			case "name":
				ref.name = value
			}
		})
		return ref
	}
	value, _, _ = strings.Cut(value, "(")
	s := objectRef{name: value}
	if namespace, name, ok := strings.Cut(value, "/"); ok {
		s.namespace, s.name = namespace, name
	} else if name, namespace, ok := strings.Cut(value, "_"); ok {
		s.namespace, s.name = namespace, name
	}
	if !isName(s.name) || s.namespace != "" && !isName(s.namespace) {
		return objectRef{}
	}
	return s
}

// getObject returns the object that the entry refers to, if any.
func (e *logEntry) getObject(message string) objectRef {
	object := objectRef{
		namespace: cmp.Or(e.primary.namespace, e.secondary.namespace),
		name:      cmp.Or(e.primary.name, e.secondary.name),
		kind:      cmp.Or(e.reconciledKind, e.primary.kind),
	}
	switch {
	case e.pod.name != "" && e.reconciledKind == "":
		object = objectRef{namespace: cmp.Or(e.pod.namespace, object.namespace), name: e.pod.name, kind: "Pod"}
	case object.name != "" && (object.namespace != "" || object.kind != ""):
	case e.other.namespace != "":
		object.namespace, object.name = e.other.namespace, e.other.name
	default:
		// Alone, "name" is as likely a feature's or a cache's.
		object = cmp.Or(findObject(message), objectRef{namespace: object.namespace})
	}
	object.container, object.node = e.primary.container, e.primary.node
	return object
}

// KindMarkers returns literals of which any lines in which FindReconciledKinds finds a kind hold one.
func KindMarkers() []string { return []string{"controllerKind", "reconcilerKind", "reconciler kind"} }

// FindReconciledKinds returns the sorted Kubernetes kinds that a controller's log
// says it reconciles. Nearly every line repeats its kind, so only the first line
// with each spelling is parsed.
func FindReconciledKinds(lines []byte) []string {
	kinds, parsedValues := map[string]bool{}, map[string]bool{}
	// The capital K of controllerKind and reconcilerKind is rare, which makes the search fast.
	for _, keySuffix := range [][]byte{[]byte("Kind"), []byte("reconciler kind")} {
		for offset := 0; ; {
			n := bytes.Index(lines[offset:], keySuffix)
			if n < 0 {
				break
			}
			offset += n + len(keySuffix)
			if !slices.ContainsFunc(KindMarkers(), func(key string) bool { return bytes.HasSuffix(lines[:offset], []byte(key)) }) {
				continue
			}
			end := lex.LineEnd(lines, offset)
			value := bytes.TrimLeft(lines[offset:end], `\":= `)
			if n := bytes.IndexAny(value, `\", `); n >= 0 {
				value = value[:n]
			}
			if !parsedValues[string(value)] {
				var e logEntry
				if e.parse(string(stripPrefixes(lines[cilog.LineStart(lines, offset):end]))); e.reconciledKind != "" {
					kinds[e.reconciledKind], parsedValues[string(value)] = true, true
				}
			}
			offset = end
		}
	}
	return slices.Sorted(maps.Keys(kinds))
}
