package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flakesift/flakesift/internal/fetch/local"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/format"
)

// ExportOptions are the options of ExportHistory.
type ExportOptions struct {
	Project ProjectOptions
	// Repo is empty for every repository.
	Repo string
}

// ExportHistory writes the history to standard output as JSON lines.
func (p *Pipeline) ExportHistory(ctx context.Context, o ExportOptions) error {
	return p.withHistory(ctx, store.OpenReadOnly, o.Project.getHistoryDSN(), func(db *store.Store) error {
		return db.Export(ctx, o.Repo, p.Stdout)
	})
}

// ImportOptions are the options of ImportHistory.
type ImportOptions struct {
	Project ProjectOptions
	// Paths is empty for standard input.
	Paths []string
}

// ImportHistory adds the exported records that the history lacks.
func (p *Pipeline) ImportHistory(ctx context.Context, o ImportOptions) error {
	if len(o.Paths) == 0 {
		o.Paths = []string{local.Stdin}
	}
	return p.withHistory(ctx, store.Open, o.Project.getHistoryDSN(), func(db *store.Store) error {
		var errs []error
		for _, path := range o.Paths {
			errs = append(errs, p.importFile(ctx, db, path))
		}
		return errors.Join(errs...)
	})
}

func (p *Pipeline) importFile(ctx context.Context, db *store.Store, name string) error {
	input, err := local.Open(ctx, name, p.Stdin)
	if err != nil {
		return fmt.Errorf("reading the export: %w", err)
	}
	defer input.Close()
	if name == local.Stdin {
		name = "standard input"
	}
	added, err := db.Import(ctx, name, decodeText(input))
	return errors.Join(err, p.print(report.NewMessageView("Added "+formatStoreCounts(added)+" from "+name+".")))
}

// decodeText honours a byte order mark: Windows PowerShell redirects output as UTF-16.
func decodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// PruneOptions are the options of PruneHistory.
type PruneOptions struct {
	Project ProjectOptions
	// Keep is the age, or the date, of the oldest job to keep.
	Keep TimeSpec
	// A history of several repositories requires Repo or AllRepos.
	Repo     string
	AllRepos bool
}

// PruneHistory removes old jobs and expired marks.
func (p *Pipeline) PruneHistory(ctx context.Context, o PruneOptions) error {
	cutoff := o.Keep.Before(p.Now())
	if cutoff.After(p.Now()) {
		return fmt.Errorf("--keep %s is in the future, and would remove everything", o.Keep)
	}
	return p.withHistory(ctx, store.OpenExisting, o.Project.getHistoryDSN(), func(db *store.Store) error {
		if hasMultiple, err := db.HasMultipleRepos(ctx); err != nil {
			return err
		} else if hasMultiple && o.Repo == "" && !o.AllRepos {
			return errors.New("the history holds several repositories; name one with --repo, or give --all")
		}
		removed, err := db.Prune(ctx, o.Repo, cutoff)
		if err != nil {
			return err
		}
		return p.print(report.NewMessageView("Removed " + formatStoreCounts(removed) + "."))
	})
}

func formatStoreCounts(c store.Counts) string {
	return fmt.Sprintf("%s, %s and %s", format.Count(c.Jobs, "job"), format.Count(c.Visits, "visited run"), format.Count(c.Marks, "mark"))
}
