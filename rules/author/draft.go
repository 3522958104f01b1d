package author

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/rules"
)

const (
	// draftLifetime is how long a drafted flake rule applies before it needs a review.
	draftLifetime = 90 * 24 * time.Hour
	// maxRulesPerCause bounds the different messages of one cause that get a rule each.
	maxRulesPerCause = 3
	// maxOccurrences bounds the distinct texts of one cause that are parsed.
	maxOccurrences = 500
	// maxScopeTests is how many tests a rule lists. A cause in more is not specific to its tests.
	maxScopeTests = 20
	// maxIDWords is how many words of the message go into an id.
	maxIDWords = 5
	// maxSummaryLength keeps a summary to what a report shows.
	maxSummaryLength = 200
)

// ErrNothingToMatch is returned when no failure states a cause.
var ErrNothingToMatch = errors.New("the failure has no error message that a rule could match")

// DraftOptions shape the drafted rules.
type DraftOptions struct {
	// Verdict defaults to flake.
	Verdict rules.Verdict
	// Now, if it is set, gives flake rules an expiry date.
	Now time.Time
	// IncludeNextLine narrows the rules to the line after the headline too.
	IncludeNextLine bool
	// Redact defaults to redact.Text. The finished draft cannot be redacted, because its patterns escape the text.
	Redact func(string) string
}

// Draft returns a rule file for some causes, each given as its occurrences. A
// cause's first rule matches its first occurrence, which becomes the rule's
// redacted example, and is generalised from the others. If no flake rule may
// excuse that occurrence, the rule is a note that says why.
func Draft(options DraftOptions, causes ...[]rules.Failure) ([]byte, error) {
	if options.Redact == nil {
		options.Redact = redact.Text
	}
	var drafts []draftRule
	for _, failures := range causes {
		remaining := options.parseOccurrences(failures)
		for ruleCount := 0; ruleCount < maxRulesPerCause && len(remaining) > 0; ruleCount++ {
			rule, uncovered := options.draftFirstOccurrence(remaining)
			// A further rule is worth reviewing only if its message recurs.
			if rule.ID == "" || ruleCount > 0 && countFailures(remaining)-countFailures(uncovered) < 2 {
				break
			}
			if remaining = uncovered; !slices.ContainsFunc(drafts, func(d draftRule) bool { return d.ID == rule.ID }) {
				drafts = append(drafts, rule)
			}
		}
	}
	if len(drafts) == 0 {
		return nil, ErrNothingToMatch
	}
	return encodeRules(drafts...)
}

// occurrence is the failures of a cause that have one text.
type occurrence struct {
	rules.Failure
	// The names in countByTest, testName and excerpt are safe to commit. document is the parsed excerpt.
	countByTest         map[string]int
	testName, excerpt   string
	document            *failuretext.Document
	hasProgrammingError bool
}

func (options DraftOptions) parseOccurrences(failures []rules.Failure) []*occurrence {
	var occurrences []*occurrence
	byText, testNames := map[string]*occurrence{}, map[string]string{}
	for _, failure := range failures {
		o := byText[failure.Text]
		if o == nil {
			if len(occurrences) == maxOccurrences {
				continue
			}
			whole := failuretext.Parse(options.sanitize(failure.Text))
			excerpt := whole.Excerpt()
			o = &occurrence{failure, map[string]int{}, options.sanitize(failure.Test), excerpt, failuretext.Parse(excerpt), whole.HasProgrammingError()}
			byText[failure.Text], occurrences = o, append(occurrences, o)
		}
		if _, isKnown := testNames[failure.Test]; !isKnown {
			testNames[failure.Test] = options.sanitize(failure.Test)
		}
		o.countByTest[testNames[failure.Test]]++
	}
	return occurrences
}

func countFailures(occurrences []*occurrence) (count int) {
	for _, o := range occurrences {
		for _, n := range o.countByTest {
			count += n
		}
	}
	return count
}

// draftFirstOccurrence drafts a rule for the first occurrence, and returns the occurrences
// that have another message. The rule has no ID if no pattern is narrow enough.
func (options DraftOptions) draftFirstOccurrence(occurrences []*occurrence) (rule draftRule, uncovered []*occurrence) {
	verdict, refusal := cmp.Or(options.Verdict, rules.Flake), ""
	if verdict == rules.Flake {
		if occurrences[0].hasProgrammingError {
			refusal = "the failure holds a programming error"
		} else if rule, uncovered, refusal = options.findValidRule(verdict, occurrences); refusal == "" {
			if !options.Now.IsZero() {
				rule.Expires = options.Now.Add(draftLifetime).UTC().Format(time.DateOnly)
			}
			return rule, uncovered
		}
		verdict = rules.Note
	}
	if rule, uncovered, _ = options.findValidRule(verdict, occurrences); refusal != "" {
		rule.Summary = "No flake rule can excuse this: " + refusal
	}
	return rule, uncovered
}

// findValidRule returns the first candidate that loads, is not too broad and matches
// the first occurrence. Otherwise refusal is the guard that stopped a candidate, if any did.
func (options DraftOptions) findValidRule(verdict rules.Verdict, occurrences []*occurrence) (rule draftRule, uncovered []*occurrence, refusal string) {
	reference := occurrences[0]
	if !reference.document.Cause().IsStated {
		return draftRule{}, nil, ""
	}
	selectors := []lineSelector{selectHeadlineLines, selectCauseLines}
	if options.IncludeNextLine {
		selectors = []lineSelector{selectHeadlineAndNextLine}
	}
	for _, selectLines := range selectors {
		rule, uncovered = buildRule(verdict, occurrences, selectLines)
		data, err := encodeRules(rule)
		if err != nil {
			continue
		}
		file, err := rules.Parse("draft", data)
		if err != nil {
			continue
		}
		loaded := file.Rules[0]
		if _, isTooBroad := findBroadMatch(loaded); isTooBroad || loaded.Literals() == nil {
			continue
		}
		original := rules.Example{Test: reference.Test, Text: reference.Text}
		mismatch := cmp.Or(explainMismatch(loaded, loaded.Examples.Match[0]), explainMismatch(loaded, original))
		if mismatch == "" {
			return rule, uncovered, ""
		}
		refusal = cmp.Or(refusal, mismatch)
	}
	return draftRule{}, nil, refusal
}

func buildRule(verdict rules.Verdict, occurrences []*occurrence, selectLines lineSelector) (rule draftRule, uncovered []*occurrence) {
	reference := occurrences[0]
	occurrences = slices.DeleteFunc(slices.Clone(occurrences), func(o *occurrence) bool { return verdict == rules.Flake && o.hasProgrammingError })
	messages := make([][]element, len(occurrences))
	for i, o := range occurrences {
		messages[i] = parseMessage(selectLines(o.document))
	}
	expression, isCovered := generalize(messages[0], messages)
	scopes := map[string]bool{}
	for i, o := range occurrences {
		if !isCovered[i] {
			uncovered = append(uncovered, o)
			continue
		}
		for test := range o.countByTest {
			scopes[buildTestPattern(test)] = true
		}
	}
	rule = draftRule{Summary: truncate.Text(reference.document.Headline(), maxSummaryLength, truncate.KeepEnd), Verdict: verdict, Match: draftText{Text: exactString(expression)}}
	if len(scopes) <= maxScopeTests && !scopes[""] {
		rule.Tests = strings.Join(slices.Sorted(maps.Keys(scopes)), "|")
	}
	rule.ID = buildID(messages[0], expression+"\n"+rule.Tests)
	rule.Examples.Match = []draftText{{Test: reference.testName, Text: exactString(reference.excerpt)}}
	return rule, uncovered
}

// buildID joins the first words of a message and a hash of the rule's conditions,
// so that drafts that are saved side by side never share an id.
func buildID(message []element, conditions string) string {
	var words []string
	for _, e := range message {
		if word := strings.ToLower(e.Text); len(words) < maxIDWords && e.Kind == failuretext.TokenWord && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
			words = append(words, word)
		}
	}
	return strings.Join(append(words, fmt.Sprintf("%.3x", sha256.Sum256([]byte(conditions)))), "-")
}

// workflowCommand is what a CI runner would execute if a draft were printed in its log.
var workflowCommand = pattern.Lazy(`(?m)##\[(\w+\])?|^[ \t]*(::)+`)

// sanitize returns text that is safe to commit and to print.
func (options DraftOptions) sanitize(text string) string {
	return workflowCommand().ReplaceAllString(options.Redact(strings.ToValidUTF8(cilog.Plain(text), "\uFFFD")), "")
}

// buildTestPattern returns a pattern for a test with any parameters or xdist group.
func buildTestPattern(test string) string {
	if test == "" {
		return ""
	}
	if prefix, _, isMasked := strings.Cut(test, redact.Mask); isMasked {
		return "^" + regexp.QuoteMeta(prefix)
	}
	if index := strings.IndexAny(test, "[@"); index > 0 && !strings.Contains(test[:index], " ") {
		return "^" + regexp.QuoteMeta(test[:index]) + `($|[\[@])`
	}
	return "^" + regexp.QuoteMeta(test) + "$"
}
