package failuretext

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

// Symptom is how a failure showed itself, whatever its cause.
type Symptom string

// The symptoms.
const (
	Timeout     Symptom = "timeout"     // a wait or a call timed out
	Unavailable Symptom = "unavailable" // a server answered 502, 503 or 504, or had no endpoints
	Connection  Symptom = "connection"  // a connection was refused, reset or closed
)

// All lists every symptom.
func All() []Symptom { return []Symptom{Timeout, Unavailable, Connection} }

// symptomPatterns are matched against lower-case text. Each is its own pattern so that
// most are settled by their literals. A timeout that is a flag, a parameter or
// a part of a name is none.
var symptomPatterns = map[Symptom][]pattern.Screened{
	Timeout: newScreenedPatterns(
		`timed out|timedout|deadline exceeded|deadlineexceeded|deadline_exceeded|i/o timeout|handshake timeout`,
		`timeout(error|exception|expired)|(read|connect)timeout:|timeout (exceeded|expired|reached|waiting|while|after)`,
		`(^|[ (:])timeout( (to|of|\d)|: [a-z]|\.?$)`,
		`exceeded timeout|condition never satisfied|missing true conditions|gave up (after )?waiting|progress deadline`,
		`(not|never|n't) (be|become|became|get|reach|ready|available|running|start|finish|complete)[^\n]{0,60} (after|within|in) (\d|time\b)`),
	Unavailable: newScreenedPatterns(
		`service (temporarily )?unavailable|serviceunavailable|bad gateway|gateway time-?out|code = unavailable`,
		`no healthy upstream|no endpoints available|upstream connect error|currently unable to handle the request`,
		`(status|code|http|http/1\.1|error|got|returned)[ :='"]{1,4}50[234]\b`),
	Connection: newScreenedPatterns(
		`connection (refused|reset|aborted|closed|lost)|connection was (refused|reset|forcibly closed)|broken pipe|unexpected eof`,
		`econnrefused|econnreset|socket hang up|no route to host|network is unreachable|err_connection_|transport is closing`,
		`remotedisconnected|server disconnected|failed to establish a new connection|max retries exceeded with url|": eof\b`,
		`connection to the server \S+ was refused`),
}

func newScreenedPatterns(expressions ...string) []pattern.Screened {
	patterns := make([]pattern.Screened, len(expressions))
	for index, expression := range expressions {
		patterns[index] = screen.Add(expression)
	}
	return patterns
}

// isShownIn takes a text in lower case, and the candidates of the lines that it is from.
func (s Symptom) isShownIn(candidates pattern.Candidates, lower string) bool {
	return slices.ContainsFunc(symptomPatterns[s], func(p pattern.Screened) bool { return p.MatchIf(candidates, lower) })
}

func showsAnySymptom(candidates pattern.Candidates, lower string) bool {
	return slices.ContainsFunc(All(), func(s Symptom) bool { return s.isShownIn(candidates, lower) })
}

func (l *line) showsSymptom() bool { return showsAnySymptom(l.candidates, l.lower) }

// Symptoms returns the symptoms that the failure shows. One that also holds a
// wrong value, or another specific cause, has none, since no outage accounts for that.
func (d *Document) Symptoms() []Symptom {
	if slices.ContainsFunc(d.Assertions, func(a Assertion) bool { return a.IsWrongValue }) || slices.ContainsFunc(d.blocks, d.isSourceDefect) {
		return nil
	}
	var text strings.Builder
	for index := range d.lines {
		// An outage of the platform does take the product's services down.
		switch l := &d.lines[index]; {
		case l.flags&^(OwnService|PrivateHost|OwnSubject|Mention) != 0 || l.startsWith("at "):
		case l.flags&Mention != 0:
			text.WriteString(removeMentions(l.lower) + "\n")
		default:
			text.WriteString(l.lower)
			text.WriteByte('\n')
		}
	}
	shown, candidates := removeQuotedInputs(text.String()), d.getCandidates(0, len(d.lines))
	gotUnavailable := slices.ContainsFunc(d.Assertions, func(a Assertion) bool { return a.gotUnavailable })
	return slices.DeleteFunc(All(), func(s Symptom) bool {
		return !s.isShownIn(candidates, shown) && (s != Unavailable || !gotUnavailable)
	})
}
