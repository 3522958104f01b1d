package ci

// Commit is one commit of a repository, with the PR that merged it.
type Commit struct {
	SHA string `json:"commit"`
	// Title is the first line of the message.
	Title  string `json:"title"`
	Author string `json:"author,omitempty"`
	URL    string `json:"url,omitempty"`
	PR     int    `json:"pr,omitzero"`
	PRURL  string `json:"pr_url,omitempty"`
	// Files lists the changed files, with both names of a renamed one.
	Files []string `json:"-" redact:"-"`
}

// CommitRange is the commits after one commit, up to and including a later one.
type CommitRange struct {
	// Commits is ordered oldest first. For a long range it has fewer than TotalCount.
	Commits    []Commit
	TotalCount int
	URL        string
}
