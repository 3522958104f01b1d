package actions

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
)

// addRepositoryFacts sets DefaultBranch, and replaces Workflow by a constant, unique
// name: a run's own name varies with run-name, and two workflow files may share a
// name. A fact that cannot be read keeps its value.
func (r *repo) addRepositoryFacts(ctx context.Context, job *ci.Job, workflowPath string) error {
	workflows, err := r.workflows.get("", func() ([]*github.Workflow, error) {
		workflows, err := r.client.Collect(r.client.Actions.ListWorkflowsIter(ctx, r.owner, r.name, ghclient.FullPages()), ghclient.ReadActions)
		return workflows, keepFatal(ctx, err)
	})
	if err != nil {
		return err
	}
	workflowPath, _, _ = strings.Cut(workflowPath, "@")
	if index := slices.IndexFunc(workflows, func(w *github.Workflow) bool { return w.GetPath() == workflowPath }); index >= 0 {
		own := workflows[index]
		job.Workflow = own.GetName()
		// The oldest workflow keeps the name, so that adding a copy does not rename its history.
		if slices.ContainsFunc(workflows, func(w *github.Workflow) bool { return w.GetName() == own.GetName() && w.GetID() < own.GetID() }) {
			job.Workflow += " (" + path.Base(workflowPath) + ")"
		}
	}
	if job.DefaultBranch == "" {
		job.DefaultBranch, err = r.defaultBranch.get("", func() (string, error) {
			repository, _, err := r.client.Repositories.Get(ctx, r.owner, r.name)
			return repository.GetDefaultBranch(), keepFatal(ctx, err)
		})
	}
	return err
}

// keepFatal returns err if it is fatal, and otherwise nil.
func keepFatal(ctx context.Context, err error) error {
	if isFatal(ctx, err) {
		return err
	}
	return nil
}
