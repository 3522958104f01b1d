package logs

import (
	"path"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

// objectRef is an object that a log entry is about, or the pod that wrote it.
type objectRef struct {
	namespace, name, kind, container, node string
}

// parseSourcePath returns the pod or node whose log the layout of a dump puts at file.
func parseSourcePath(file string) objectRef {
	parts := strings.Split(strings.ReplaceAll(file, `\`, "/"), "/")
	// getPart counts back from the file's own name.
	getPart := func(n int) string {
		if n >= len(parts) {
			return ""
		}
		return parts[len(parts)-1-n]
	}
	base := strings.TrimSuffix(getPart(0), ".gz")
	stem := strings.TrimSuffix(base, path.Ext(base))
	for n := range len(parts) {
		// must-gather: namespaces/NS/pods/POD/CONTAINER/CONTAINER/logs/current.log
		if n >= 5 && getPart(n) == "namespaces" && getPart(n-2) == "pods" {
			return objectRef{namespace: getPart(n - 1), name: getPart(n - 3), container: getPart(n - 4)}
		}
	}
	dir, name := strings.Split(getPart(2), "_"), strings.Split(stem, "_")
	switch {
	case getPart(3) == "pods" && len(dir) == 3: // kind: NODE/pods/NS_POD_UID/CONTAINER/0.log
		s := objectRef{namespace: dir[0], name: dir[1], container: getPart(1)}
		if getPart(4) != "log" {
			s.node = getPart(4)
		}
		return s
	case getPart(1) == "containers" && len(name) == 3: // kind: NODE/containers/POD_NS_CONTAINER-ID.log
		return objectRef{namespace: name[1], name: name[0], container: name[2][:max(strings.LastIndexByte(name[2], '-'), 0)]}
	case getPart(1) == "pods" && len(name) >= 3: // gather-extra: pods/NS_POD_CONTAINER[_previous].log
		return objectRef{namespace: name[0], name: name[1], container: name[2]}
	case getPart(2) == "pod-logs": // pod-logs/NS/POD.log
		return objectRef{namespace: getPart(1), name: stem}
	case getPart(4) == "podlogs" && getPart(1) == "logs": // Sonobuoy: podlogs/NS/POD/logs/CONTAINER.txt
		return objectRef{namespace: getPart(3), name: getPart(2), container: stem}
	case base == "logs.txt" && isName(getPart(1)) && isName(getPart(2)): // cluster-info dump: NS/POD/logs.txt
		return objectRef{namespace: getPart(2), name: getPart(1)}
	case getPart(2) == "nodes": // gather-extra: nodes/NODE/journal
		return objectRef{node: getPart(1)}
	case slices.Contains([]string{"kubelet.log", "containerd.log", "journal.log", "serial.log"}, base) &&
		(strings.Contains(getPart(1), "-control-plane") || strings.Contains(getPart(1), "-worker")): // kind: NODE/kubelet.log
		return objectRef{node: getPart(1)}
	}
	return objectRef{}
}

// findObject returns the object that a message names with its namespace.
func findObject(message string) objectRef {
	after := func(label string) string {
		_, rest, _ := strings.Cut(message, label)
		name, _ := cutName(rest)
		return name
	}
	if kind, ok := strings.CutPrefix(message, `Event(v1.ObjectReference{Kind:"`); ok {
		kind, _, _ = strings.Cut(kind, `"`)
		return objectRef{namespace: after(` Namespace:"`), name: after(` Name:"`), kind: kind}
	}
	// A locator such as "pod/P container/C namespace/N".
	if strings.Contains(message, " namespace/") && strings.Contains(message, " pod/") {
		return objectRef{namespace: after(" namespace/"), name: after(" pod/"), kind: "Pod"}
	}
	return findPod(message)
}

// findPod returns the first pod that a message names with its namespace.
func findPod(message string) objectRef {
	for rest, found := message, true; found; {
		if _, rest, found = strings.Cut(rest, "pod"); !found || rest == "" {
			break
		}
		// pod ns/name, pod "ns"/"name", pod "name_ns(uid)", pod=ns/name
		if rest[0] == ' ' || rest[0] == '=' {
			if s := parsePod(rest[1:]); s.name != "" {
				return s
			}
		}
	}
	for at := 0; ; at++ {
		n := strings.IndexByte(message[at:], '(')
		if n < 0 {
			return objectRef{}
		}
		at += n
		if !startsUID(message[at+1:]) {
			continue
		}
		start := at
		for start > 0 && (isNameByte(message[start-1]) || message[start-1] == '_') {
			start--
		}
		if s := parsePod(message[start:]); s.name != "" {
			return s
		}
	}
}

// parsePod reads a pod's namespace and name from the start of text.
func parsePod(text string) objectRef {
	first, rest := cutName(strings.TrimLeft(text, `\"`))
	if rest = strings.TrimLeft(rest, `\"`); first == "" || rest == "" {
		return objectRef{}
	}
	second, after := cutName(strings.TrimLeft(rest[1:], `\"`))
	switch {
	case second == "" || strings.HasPrefix(after, "/"):
	case rest[0] == '/':
		return objectRef{namespace: first, name: second, kind: "Pod"}
	case rest[0] == '_':
		return objectRef{namespace: second, name: first, kind: "Pod"}
	}
	return objectRef{}
}

// startsUID matches a UUID, or a static pod's hash, and its closing bracket.
func startsUID(text string) bool {
	uid, rest := cutName(text)
	return (len(uid) == 32 || len(uid) == 36) && strings.HasPrefix(rest, ")")
}

func cutName(text string) (name, rest string) {
	end := 0
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	name = strings.TrimRight(text[:end], ".")
	return name, text[len(name):]
}

func isName(text string) bool {
	name, rest := cutName(text)
	return name != "" && rest == ""
}

func isNameByte(c byte) bool { return lex.IsLower(c) || lex.IsDigit(c) || c == '-' || c == '.' }
