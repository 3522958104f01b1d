package action

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/flakesift/flakesift/internal/atomicfile"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/actions"
	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/report/github"
)

// These names are also in action.yml, whose steps cache and upload the file.
const (
	historyArtifact = "flakesift-history"
	historyFile     = "history.db"
)

func (a *action) getSavedHistoryPath() string {
	return filepath.Join(a.pipeline.Getenv("RUNNER_TEMP"), "flakesift", historyFile)
}

// restoreHistory returns the history to read: the input, the cached file, or
// else the last scheduled run's copy of it.
func (a *action) restoreHistory(ctx context.Context) (string, error) {
	if a.history != "" {
		return a.history, nil
	}
	path := a.getSavedHistoryPath()
	found, err := a.verifyHistory(ctx, path)
	if !found && err == nil {
		if err = a.downloadHistory(ctx, path); err == nil {
			found, err = a.verifyHistory(ctx, path)
		}
	}
	switch {
	case found:
		return path, err
	case errors.Is(err, fs.ErrNotExist):
		return pipeline.NoHistory, nil
	}
	return pipeline.NoHistory, err
}

// verifyHistory reports whether there is a history at path. A corrupt copy is removed,
// or the cache would restore it every night.
func (a *action) verifyHistory(ctx context.Context, path string) (bool, error) {
	open := store.OpenReadOnly
	if _, err := os.Stat(path); err == nil && a.mode == nightlyMode {
		open = store.Open // which checks every page
	}
	db, err := open(ctx, path)
	switch {
	case err == nil:
		return true, db.Close()
	case errors.Is(err, store.ErrNoHistory):
		return false, nil
	case errors.Is(err, store.ErrCorrupt):
		a.step.Warn("A saved copy of the history is corrupt, and is not used.")
		return false, os.Remove(path)
	}
	return false, err
}

func (a *action) downloadHistory(ctx context.Context, path string) error {
	body, err := actions.New(fetch.Options{Getenv: a.pipeline.Getenv, Log: a.pipeline.Log}).OpenScheduledArtifact(ctx, a.event.Home, historyArtifact)
	if err != nil {
		return err
	}
	defer body.Close()
	// A history is a few megabytes, and this one is the repository's own.
	data, err := io.ReadAll(body)
	if err != nil {
		return fmt.Errorf("the artifact %s: %w", historyArtifact, err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return fmt.Errorf("the artifact %s: %w", historyArtifact, err)
	}
	file, err := archive.Open(historyFile)
	if err != nil {
		return err
	}
	defer file.Close()
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}

func (a *action) getMarkStore() github.MarkStore {
	return github.MarkStore{Client: a.client, Owner: a.owner, Repo: a.repo}
}

// listMarks returns the unexpired marks that PR comments hold.
func (a *action) listMarks(ctx context.Context) ([]ci.Mark, error) {
	marks, err := a.getMarkStore().List(ctx, a.pipeline.Now().AddDate(0, 0, -pipeline.DefaultMarkDays))
	return append(marks, a.addedMarks...), err
}
