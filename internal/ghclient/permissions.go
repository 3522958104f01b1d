package ghclient

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
)

// The token permissions, spelled as in a workflow file.
const (
	ReadActions  = "actions: read"
	ReadChecks   = "checks: read"
	ReadContents = "contents: read"
	ReadIssues   = "issues: read"
	ReadMetadata = "metadata: read"
	ReadPulls    = "pull-requests: read"
	ReadStatuses = "statuses: read"
	WriteActions = "actions: write"
	WriteChecks  = "checks: write"
	WritePulls   = "pull-requests: write"
)

// Permission is the result of testing one permission. Err is nil if the token has it.
type Permission struct {
	Name string
	Err  error
}

// CheckReadPermissions tests each read permission that flakesift uses with one
// GET request. GitHub has no way to test a write permission without writing.
// If the repository itself cannot be read, that is the only result.
func (c *Client) CheckReadPermissions(ctx context.Context, owner, repo string) []Permission {
	repository, _, err := c.Repositories.Get(ctx, owner, repo)
	if err != nil {
		return []Permission{{ReadMetadata, c.Explain(err, ReadMetadata)}}
	}
	commitPath := "commits/" + url.PathEscape(repository.GetDefaultBranch())
	var permissions []Permission
	for _, probe := range []struct{ name, path string }{
		{ReadActions, "actions/runs"}, {ReadChecks, commitPath + "/check-runs"}, {ReadContents, "activity"},
		{ReadIssues, "issues"}, {ReadPulls, "pulls"}, {ReadStatuses, commitPath + "/status"},
	} {
		req, err := c.NewRequest(ctx, http.MethodGet, "repos/"+owner+"/"+repo+"/"+probe.path+"?per_page=1", nil)
		if err == nil {
			_, err = c.Do(req, nil)
		}
		permissions = append(permissions, Permission{probe.name, c.Explain(err, probe.name)})
	}
	return permissions
}

// HasWriteAccess reports whether a user can push to the repository. A comment's
// author_association would admit every member of the organization.
func (c *Client) HasWriteAccess(ctx context.Context, owner, repo, login string) (bool, error) {
	level, _, err := c.Repositories.GetPermissionLevel(ctx, owner, repo, url.PathEscape(login))
	if err != nil && Status(err) != http.StatusNotFound {
		return false, fmt.Errorf("reading the access level of %s: %w", login, c.Explain(err, ReadMetadata))
	}
	return level.GetPermission() == "admin" || level.GetPermission() == "write", nil
}
