package store

import (
	"database/sql"
	"encoding/binary"

	"github.com/flakesift/flakesift/internal/ci"
)

// format2Statements run in both databases. A released migration never changes.
// The bodies of observations are not rewritten: their new keys are optional.
var format2Statements = []string{
	// See nameBlock.
	`CREATE TABLE flakesift_test_names (
		block  BIGINT PRIMARY KEY,
		hashes BYTEA NOT NULL,
		body   BYTEA NOT NULL
	)`,
	`CREATE TABLE flakesift_merged_prs (
		repo TEXT NOT NULL,
		pr   BIGINT NOT NULL,
		PRIMARY KEY (repo, pr)
	)`,
	`CREATE INDEX flakesift_observations_pr ON flakesift_observations (repo, pr, started)`,
	`ALTER TABLE flakesift_visits ADD COLUMN checksum BIGINT NOT NULL DEFAULT 0`,
	`ALTER TABLE flakesift_marks ADD COLUMN checksum BIGINT NOT NULL DEFAULT 0`,
}

// migrateToFormat2 packs the test names into blocks, and adds merged PRs and checksums.
func migrateToFormat2(tx transaction, lockStatement string) error {
	if lockStatement != "" {
		// Writers of format 1 lock their own table first.
		if _, err := tx.exec(`LOCK TABLE flakesift_tests IN ACCESS EXCLUSIVE MODE; ` + lockStatement); err != nil {
			return err
		}
	}
	for _, statement := range format2Statements {
		if _, err := tx.exec(statement); err != nil {
			return err
		}
	}
	var blocks []*nameBlock
	err := scanFormat1Names(tx, func(id int64, test ci.TestID) {
		if len(blocks) == 0 || blocks[len(blocks)-1].index != id/nameBlockSize {
			blocks = append(blocks, &nameBlock{index: id / nameBlockSize})
		}
		blocks[len(blocks)-1].set(id, test)
	})
	for i := 0; i < len(blocks) && err == nil; i++ {
		err = blocks[i].save(tx)
	}
	if err == nil {
		_, err = tx.exec(`DROP TABLE flakesift_tests`)
	}
	if err != nil {
		return err
	}
	return addChecksums(tx)
}

func addChecksums(tx transaction) error {
	visits, err := selectVisits(tx, `TRUE`)
	for i := 0; i < len(visits) && err == nil; i++ {
		v := visits[i]
		_, err = tx.exec(`UPDATE flakesift_visits SET checksum = $1 WHERE ref = $2 AND attempt = $3`, v.computeChecksum(), v.Ref, v.Attempt)
	}
	if err != nil {
		return err
	}
	rows, err := selectMarkRows(tx)
	for i := 0; i < len(rows) && err == nil; i++ {
		_, err = tx.exec(`UPDATE flakesift_marks SET checksum = $1 WHERE id = $2`, computeChecksum(rows[i].body), rows[i].id)
	}
	return err
}

// scanFormat1Names visits every row of format 1's table of test names, in ID order.
func scanFormat1Names(tx transaction, visit func(id int64, test ci.TestID)) error {
	previousID := int64(-1)
	return tx.forEachRow(func(rows *sql.Rows) error {
		var id, digest int64
		var test ci.TestID
		if err := rows.Scan(&id, &digest, &test.Class, &test.Name); err != nil {
			return err
		}
		if id <= previousID || digest != int64(binary.BigEndian.Uint64(computeDigest(test.Class, test.Name))) {
			return newCorruptionError("test name %d does not match its digest", id)
		}
		previousID = id
		visit(id, test)
		return nil
	}, `SELECT id, digest, class, name FROM flakesift_tests ORDER BY id`)
}

// getChecksumColumn returns the SQL expression for the checksum of a visit or a mark, which is NULL in format 1.
func (t transaction) getChecksumColumn() string {
	if t.schemaVersion == 1 {
		return "NULL"
	}
	return "checksum"
}

// isChecksumValid reports whether stored, selected by getChecksumColumn, equals expected.
func (t transaction) isChecksumValid(stored sql.NullInt64, expected int64) bool {
	return t.schemaVersion == 1 || stored.Valid && stored.Int64 == expected
}
