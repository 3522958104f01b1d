package config

// Report configures the flake report.
type Report struct {
	// MentionOwners makes a cause's issue notify its owners. Everywhere else their names are inert.
	MentionOwners bool `json:"mention_owners"`
}
