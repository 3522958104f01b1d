package store

import (
	"context"
	"database/sql"
)

// SetMerged records that PRs were merged, which sets Job.Merged on all their
// stored jobs. PRs without stored jobs are ignored.
func (s *Store) SetMerged(ctx context.Context, repo string, prNumbers []int) error {
	return s.write(ctx, func(tx transaction) error {
		for _, number := range prNumbers {
			if err := putMergedPR(tx, repo, number); err != nil {
				return err
			}
		}
		return nil
	})
}

func putMergedPR(tx transaction, repo string, number int) error {
	_, err := tx.exec(`INSERT INTO flakesift_merged_prs (repo, pr)
		SELECT repo, pr FROM flakesift_observations WHERE repo = $1 AND pr = $2 AND pr > 0 LIMIT 1
		ON CONFLICT DO NOTHING`, normalizeRepo(repo), number)
	return err
}

type prKey struct {
	repo   string
	number int
}

// mergedPRs is the set of PRs that are known to be merged.
type mergedPRs map[prKey]bool

func loadMergedPRs(tx transaction) (mergedPRs, error) {
	merged := mergedPRs{}
	if tx.schemaVersion == 1 {
		return merged, nil
	}
	return merged, tx.forEachRow(func(rows *sql.Rows) error {
		var key prKey
		err := rows.Scan(&key.repo, &key.number)
		merged[key] = true
		return err
	}, `SELECT repo, pr FROM flakesift_merged_prs`)
}

// apply sets Job.Merged on the rows of merged PRs.
func (m mergedPRs) apply(rows ...*observationRow) {
	for _, row := range rows {
		if row.Job.PR != 0 && m[prKey{normalizeRepo(row.Job.Repo), row.Job.PR}] {
			row.Job.Merged = true
		}
	}
}
