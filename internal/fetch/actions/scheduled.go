package actions

import (
	"context"
	"io"
	"io/fs"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ghclient"
)

// maxRunLookups bounds the requests spent on other uploads with the same name.
const maxRunLookups = 10

// OpenScheduledArtifact opens the newest artifact of that name that one of the
// repository's own scheduled runs uploaded. Any PR can upload any name, but only
// the default branch's workflows run on a schedule. Without one, the error is fs.ErrNotExist.
func (f *Fetcher) OpenScheduledArtifact(ctx context.Context, repoURL, name string) (io.ReadCloser, error) {
	r, _, err := f.openRepo(repoURL)
	if err != nil {
		return nil, err
	}
	lookupCount := 0
	for a, err := range r.client.Actions.ListArtifactsIter(ctx, r.owner, r.name, &github.ListArtifactsOptions{Name: &name, PerPage: ghclient.PageSize}) {
		if err != nil {
			return nil, r.client.Explain(err, ghclient.ReadActions)
		}
		origin := a.GetWorkflowRun()
		if a.GetName() != name || a.GetExpired() || origin.GetHeadRepositoryID() != origin.GetRepositoryID() {
			continue
		}
		run, err := r.getRun(ctx, attemptID{run: origin.GetID()})
		if err != nil {
			return nil, err
		}
		if run.GetEvent() == "schedule" {
			return r.openArtifact(ctx, a)
		}
		if lookupCount++; lookupCount == maxRunLookups {
			break
		}
	}
	return nil, fs.ErrNotExist
}
