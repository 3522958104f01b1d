package analyze

// NextStep says how to supply an input that could decide an unknown verdict.
type NextStep struct {
	Needs MissingInput `json:"needs"`
	// Description says what is missing and what to do.
	Description string `json:"description"`
	// Command is a line for a POSIX shell. Words in capitals are placeholders.
	Command string `json:"command,omitempty"`
}
