package analyze

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/correlate"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/rules"
)

const (
	// maxEvidenceLength bounds a quoted record, and maxMessageLength a failure's message.
	maxEvidenceLength = 400
	maxMessageLength  = 6000
	// maxCitations bounds the correlated findings, and the unusual lines, shown with one failure.
	maxCitations = 4
)

// citeRecord quotes a record that rule matched. rule may be nil.
func citeRecord(rule *rules.Rule, record *scan.MatchedRecord) Evidence {
	before, text, after := redact.Window(record.Before, record.Text, record.After)
	evidence := Evidence{Location: record.Location, Time: record.Time, Text: truncateEvidence(rule, text, truncate.KeepEnd),
		Before: truncateLines(before), After: truncateLines(after)}
	if rule != nil {
		evidence.Rule = rule.ID
	}
	return evidence
}

// truncateEvidence keeps the part of text that rule matches or, if rule is nil, the part at keep.
func truncateEvidence(rule *rules.Rule, text string, keep int) string {
	if rule != nil && len(text) > maxEvidenceLength {
		keep = rule.Locate(text)
	}
	return truncate.Text(text, maxEvidenceLength, keep)
}

func truncateLines(lines []string) []string {
	var truncated []string
	for _, line := range lines {
		truncated = append(truncated, truncate.Text(line, maxEvidenceLength, truncate.KeepStart))
	}
	return truncated
}

// citeLine quotes a line of the failure's redacted text at its location in the
// job's files. rule may be nil. A line that the reader generated has no text.
func (f *failureContext) citeLine(rule *rules.Rule, line string) Evidence {
	line = strings.TrimSpace(line)
	// The reader knows only the unredacted line, so look up the longest part that is unchanged.
	parts := strings.Split(line, redact.Mask)
	location, text, ok := f.detail.Cite(slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) }))
	switch {
	case !ok && rule == nil:
		text = ""
	case !ok || len(parts) > 1:
		text = line
	default:
		text = redact.Text(strings.TrimSpace(text))
	}
	evidence := Evidence{Location: location, Text: truncateEvidence(rule, text, truncate.KeepStart)}
	if rule != nil {
		evidence.Rule = rule.ID
	}
	return evidence
}

func getLine(text string, index int) string {
	for line := range strings.Lines(text) {
		if index--; index < 0 {
			return line
		}
	}
	return ""
}

func newCorrelationMatch(c correlate.Correlation) ruleMatch {
	return ruleMatch{rule: c.Rule, evidence: citeRecord(c.Rule, c.Record), correlation: c.Describe()}
}

// collectEvidence cites the deciding matches, the failure's own location, and then the correlated findings.
func (f *failureContext) collectEvidence(in *decisionInputs, deciding []ruleMatch) []Evidence {
	all := []Evidence{}
	add := func(evidence Evidence) {
		if evidence.File != "" && !slices.ContainsFunc(all, func(cited Evidence) bool {
			return cited.Location == evidence.Location && (cited.Text == evidence.Text || evidence.Rule == "")
		}) {
			all = append(all, evidence)
		}
	}
	for _, match := range deciding[:min(len(deciding), maxCitations)] {
		add(match.evidence)
	}
	add(f.citeLine(nil, f.document.PrimaryLine()))
	for _, match := range filterByVerdict(in.signatures, rules.Note) {
		add(match.evidence)
	}
	for _, c := range f.Correlations[:min(len(f.Correlations), maxCitations)] {
		add(citeRecord(c.Rule, c.Record))
	}
	if f.StuckRecord != nil {
		if stuck := citeRecord(nil, f.StuckRecord); !slices.ContainsFunc(all, func(cited Evidence) bool { return cited.Text == stuck.Text }) {
			add(stuck)
		}
	}
	return all
}

// citeUnusualLines returns the last few distinct error lines of the failure's window.
func (f *failureContext) citeUnusualLines(unusual *correlate.Timeline) []Evidence {
	var lines []Evidence
	var lineIDs []string
	for record := range unusual.Backward(f.Window) {
		if lineID := scan.ComputeLineID(record.Message); !slices.Contains(lineIDs, lineID) && !f.BelongsToOtherTest(&record.Record) {
			lineIDs, lines = append(lineIDs, lineID), append(lines, citeRecord(nil, record))
		}
		if len(lines) == maxCitations {
			break
		}
	}
	slices.Reverse(lines)
	return lines
}

// findingSampleCount is how many of a finding's records are quoted.
const findingSampleCount = 3

// citeFinding quotes the first and the last of a finding's records, and those evenly between.
func citeFinding(finding scan.Finding) []Evidence {
	evidence := []Evidence{}
	count := min(len(finding.MatchedRecords), findingSampleCount)
	for i := range count {
		evidence = append(evidence, citeRecord(finding.Rule, finding.MatchedRecords[i*(len(finding.MatchedRecords)-1)/max(count-1, 1)]))
	}
	return evidence
}
