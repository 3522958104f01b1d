package correlate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/pattern"
)

// names holds the words of a failure's text that may identify something in the cluster.
type names struct {
	// identifiers may be namespaces or object names. It is sorted, as is kinds.
	identifiers []string
	kinds       []string
}

var (
	sourcePath = pattern.New(`\.(?:go|py|java|kt|rb|rs|sh|[jt]sx?)\b`)
	// commonKinds are used by nearly every test, or are ordinary words.
	commonKinds = []string{"Pod", "Node", "Service", "Deployment", "Secret", "ConfigMap", "Namespace", "Event", "Job", "Lease", "Gateway"}
	// nameKeywords are the words after which an ordinary word is a name.
	nameKeywords = []string{"namespace", "ns", "-n", "--namespace", "pod", "deployment", "service", "node", "statefulset", "daemonset", "job", "pvc"}
)

// findNames returns the names in a failure's text. An ordinary word such as
// "default" or "api" counts only in a name's position, and never in a source path.
func findNames(text string) names {
	var found names
	previous := ""
	for word := range strings.FieldsSeq(text) {
		if !sourcePath.Match(word) {
			found.addWord(word, slices.Contains(nameKeywords, strings.ToLower(strings.TrimSuffix(previous, ":"))))
		}
		previous = word
	}
	slices.Sort(found.identifiers)
	slices.Sort(found.kinds)
	return names{slices.Compact(found.identifiers), slices.Compact(found.kinds)}
}

func (n *names) addWord(word string, followsKeyword bool) {
	isNamePosition := followsKeyword || strings.Count(word, "/") == 1 || strings.Contains(word, ".svc") || strings.Contains(word, "namespace")
	for token := range strings.FieldsFuncSeq(word, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch {
		case token[0] >= 'A' && token[0] <= 'Z':
			if !slices.Contains(commonKinds, token) {
				n.kinds = append(n.kinds, token)
			}
		case strings.ContainsFunc(token, unicode.IsLetter) && (isNamePosition || strings.Contains(token, "-")):
			n.identifiers = append(n.identifiers, strings.TrimSuffix(token, "-"))
		}
	}
}

// minGeneratedSuffixLength excludes ordinals and versions such as "-0" and "-v2".
const minGeneratedSuffixLength = 4

// hasGeneratedSuffix reports whether name ends in a random or hashed part, as
// the names of per-test namespaces and objects do.
func hasGeneratedSuffix(name string) bool {
	dash := strings.LastIndexByte(name, '-')
	suffix := name[dash+1:]
	return dash > 0 && len(suffix) >= minGeneratedSuffixLength && failuretext.IsGeneratedID(suffix)
}

// maxSuffixCount is the most parts that a pod's name adds to its top-level
// owner's: a role of up to three words, a template hash and a random suffix.
const maxSuffixCount = 5

// countSuffixes returns the number of parts that name has after prefix.
func countSuffixes(name, prefix string) int { return strings.Count(name[len(prefix):], "-") }
