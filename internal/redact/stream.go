package redact

import "strings"

// maxStreamContext bounds the text that a Stream carries from one call to the next.
const maxStreamContext = 4 << 10

// Stream redacts the consecutive lines or entries of one file, one at a time. It
// remembers unterminated constructs, such as a private key or a Secret's data.
type Stream struct {
	redactor *Redactor
	// context is the header lines of those constructs, each with its line terminator.
	context string
}

// NewStream returns a Stream for one file. It is not safe for concurrent use.
func (r *Redactor) NewStream() *Stream { return &Stream{redactor: r} }

// Text redacts the next line, or the next several lines.
func (s *Stream) Text(text string) string {
	content := strings.TrimSuffix(text, "\n")
	joined, contextLength := s.context+content, len(s.context)
	result := s.redactor.scan(joined, 0)
	s.context = ""
	for _, header := range mergeSpans(result.pending) {
		if lines := joined[header.start:header.end]; len(s.context)+len(lines) <= maxStreamContext {
			s.context += lines + "\n"
		}
	}
	spans := result.spans[:0]
	for _, found := range result.spans {
		if found.end > contextLength {
			spans = append(spans, span{max(0, found.start-contextLength), found.end - contextLength})
		}
	}
	if len(spans) == 0 {
		return text
	}
	return s.redactor.Text(maskSpans(text, spans))
}
