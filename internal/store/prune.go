package store

import (
	"context"
	"database/sql"
	"time"
)

// Counts is the number of records of each kind that a prune or an import changed.
type Counts struct{ Jobs, Visits, Marks int }

// HasMultipleRepos reports whether the store holds jobs of several repositories.
func (s *Store) HasMultipleRepos(ctx context.Context) (hasMultiple bool, err error) {
	err = s.read(ctx, func(tx transaction) error {
		_, hasMultiple, err = findOnlyRepo(tx)
		return err
	})
	return hasMultiple, err
}

// Prune removes the jobs and visits that started before cutoff, and the expired
// marks, of repo or, if that is empty, of every repository.
func (s *Store) Prune(ctx context.Context, repo string, cutoff time.Time) (Counts, error) {
	var removed Counts
	repo = normalizeRepo(repo)
	err := s.write(ctx, func(tx transaction) (err error) {
		const isOld = ` WHERE $1 IN ('', repo) AND started < $2`
		if removed.Jobs, err = tx.exec(`DELETE FROM flakesift_observations`+isOld, repo, cutoff.UnixMilli()); err != nil {
			return err
		}
		if removed.Visits, err = tx.exec(`DELETE FROM flakesift_visits`+isOld, repo, cutoff.UnixMilli()); err != nil {
			return err
		}
		removed.Marks, err = tx.exec(`DELETE FROM flakesift_marks WHERE $1 IN ('', repo) AND expires <= $2`, repo, s.Now().UnixMilli())
		if err != nil || removed.Jobs == 0 {
			return err
		}
		if _, err = tx.exec(`DELETE FROM flakesift_merged_prs WHERE NOT EXISTS
			(SELECT 1 FROM flakesift_observations o WHERE o.repo = flakesift_merged_prs.repo AND o.pr = flakesift_merged_prs.pr)`); err != nil {
			return err
		}
		return removeUnusedNames(tx)
	})
	if err != nil {
		return Counts{}, err
	}
	if s.compactStatement != "" && removed != (Counts{}) {
		_, err = s.db.ExecContext(ctx, s.compactStatement)
	}
	return removed, s.wrapError(err)
}

// collectUsedTestIDs returns the tests of the observations that match an SQL condition.
func collectUsedTestIDs(tx transaction, condition string, args ...any) (ids idSet, err error) {
	var buffer []byte
	err = tx.forEachRow(func(rows *sql.Rows) (err error) {
		var body sql.RawBytes
		if err = rows.Scan(&body); err == nil {
			buffer, err = decompress(body, buffer)
		}
		_, outcomes := splitBody(buffer)
		ids.addOutcomes(outcomes, outcomeCode.isPresent)
		return err
	}, `SELECT body FROM flakesift_observations WHERE `+condition, args...)
	return ids, err
}

func removeUnusedNames(tx transaction) error {
	used, err := collectUsedTestIDs(tx, `TRUE`)
	if err != nil {
		return err
	}
	indexes, err := listNameBlocks(tx)
	for i := 0; i < len(indexes) && err == nil; i++ {
		err = removeUnusedNamesFromBlock(tx, indexes[i], used)
	}
	return err
}

func removeUnusedNamesFromBlock(tx transaction, index int64, used idSet) error {
	var block nameBlock
	if err := block.load(tx, index); err != nil {
		return err
	}
	isChanged := false
	for offset, name := range block.names {
		if name.isUsed && !used.contains(block.getID(offset)) {
			block.names[offset], isChanged = optionalName{}, true
		}
	}
	if !isChanged {
		return nil
	}
	return block.save(tx)
}
