package store

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json/v2"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

// Each directory testdata/formatN holds a database and its export, as the first
// release with that format wrote them. They never change: a new format adds a directory.

// readExpectedExport returns a fixture's export as this release writes it.
func readExpectedExport(t testing.TB, format int) string {
	export := string(readFile(t, fmt.Sprintf("testdata/format%d/export.jsonl", format)))
	return strings.ReplaceAll(export, fmt.Sprintf(`{"format":%d,`, format), fmt.Sprintf(`{"format":%d,`, exportFormat))
}

// restoreFixture returns the address of a database with a fixture's schema and rows.
func restoreFixture(t *testing.T, newDSN dsnFactory, format int) string {
	compressed, err := gzip.NewReader(bytes.NewReader(readFile(t, fmt.Sprintf("testdata/format%d/history.db.gz", format))))
	assertNoError(t, err)
	data, err := io.ReadAll(compressed)
	assertNoError(t, err)
	path, dsn := writeDatabaseFile(t, data), newDSN(t)
	if !strings.Contains(dsn, "://") {
		return path
	}
	db, backend, err := connect(dsn, true)
	assertNoError(t, err)
	defer db.Close()
	assertNoError(t, (&Store{backend: backend, db: db}).migrate(t.Context(), int64(format)))
	assertNoError(t, mustOpenReadOnly(t, path).read(t.Context(), func(tx transaction) error {
		tables, err := queryColumn[string](tx, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE 'flakesift%' AND name <> $1`, versionTable)
		for i := 0; i < len(tables) && err == nil; i++ {
			err = tx.forEachRow(func(rows *sql.Rows) error { return copyRow(rows, db, tables[i]) }, `SELECT * FROM `+tables[i])
		}
		return err
	}))
	return dsn
}

func copyRow(rows *sql.Rows, target *sql.DB, table string) error {
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values, pointers, placeholders := make([]any, len(columns)), make([]any, len(columns)), make([]string, len(columns))
	for i := range columns {
		pointers[i], placeholders[i] = &values[i], fmt.Sprint("$", i+1)
	}
	if err := rows.Scan(pointers...); err != nil {
		return err
	}
	// SQLite stores a boolean as an integer.
	if i := slices.Index(columns, "lost"); i >= 0 {
		values[i] = values[i] == int64(1) || values[i] == true
	}
	_, err = target.Exec(`INSERT INTO `+table+` VALUES (`+strings.Join(placeholders, ",")+`)`, values...)
	return err
}

func testOpenReadsEveryFormat(t *testing.T, newDSN dsnFactory) {
	for format := 1; format <= latestSchemaVersion; format++ {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) {
			dsn, expected, current := restoreFixture(t, newDSN, format), readExpectedExport(t, format), newObservation(5, "cart=f")
			assertUsable := func(s *Store, expectedVersion int) {
				t.Helper()
				assertEqual(t, expected, mustExport(t, s))
				assertEqual(t, ci.Passed, mustLoadRelated(t, s, month, current).Observations[0].Outcome(current.Tests[0]))
				assertNoError(t, s.read(t.Context(), func(tx transaction) error {
					assertEqual(t, expectedVersion, tx.schemaVersion)
					return nil
				}))
			}
			reader := mustOpenReadOnly(t, dsn)
			assertUsable(reader, format)
			writer := mustOpen(t, dsn)
			assertUsable(writer, latestSchemaVersion)
			assertUsable(reader, latestSchemaVersion)

			// The keys must still find what is stored.
			assertEqual(t, Counts{}, mustImport(t, writer, expected))
			assertEqual(t, 0, mustAdd(t, writer, &ci.Observation{Tests: []ci.TestID{{Name: "smoke"}}, Outcomes: []ci.Outcome{ci.Passed}}))
		})
	}
}

func testImportReadsEveryFormat(t *testing.T, newDSN dsnFactory) {
	for format := 1; format <= exportFormat; format++ {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) {
			s := mustOpen(t, newDSN(t))
			mustImport(t, s, string(readFile(t, fmt.Sprintf("testdata/format%d/export.jsonl", format))))
			assertEqual(t, readExpectedExport(t, format), mustExport(t, s))
		})
	}
}

func TestImport_ReportsInvalidLineAndStoresTheRest(t *testing.T) {
	valid, _, _ := strings.Cut(readExpectedExport(t, 1), "\n")
	for invalid, message := range map[string]string{
		valid[:len(valid)/2]:                                        "not a line of a history export",
		`{"name":"e2e"}`:                                            `not a line of a history export: it has no "format"`,
		`{"format":99,"bundle":{}}`:                                 "a newer flakesift wrote it",
		`{"format":1}`:                                              "expected exactly one of",
		`{"format":1,"observation":{"job":{}}}`:                     `the job lacks "started"`,
		`{"format":1,"observation":{"pases":[]}}`:                   `unknown object member name "pases"`,
		`{"format":1,"observation":{"tests":[{"passed":["a",1]}]}}`: `JSON number into Go string within "/observation/tests/0/passed/1"`,
		`{"format":1,"visit":{}}`:                                   "the visit lacks",
		`{"format":1,"mark":{"id":"a","as":"x"}}`:                   "expected flake or regression",
	} {
		t.Run(message, func(t *testing.T) {
			added, err := mustOpen(t, newSQLiteDSN(t)).Import(t.Context(), "old.jsonl", strings.NewReader("\r\n"+invalid+"\r\n"+valid+"\r\n"))
			assertErrorContains(t, err, "old.jsonl:2: ")
			assertErrorContains(t, err, message)
			assertEqual(t, Counts{Jobs: 1}, added)
		})
	}
}

func TestNameList_DecodesLikeAStringSlice(t *testing.T) {
	for _, value := range []string{`[]`, `null`, `[""]`, `["a","b[1], c"]`, `[ "a" , "é" ]`, "[\t\"a\"]", `["a\"b","\u00e9"]`, `["a",null]`, `"a"`, `[["a"]]`, `["a"`} {
		t.Run(value, func(t *testing.T) {
			var names nameList
			var expected []string
			assertEqual(t, json.Unmarshal([]byte(value), &expected) == nil, json.Unmarshal([]byte(value), &names) == nil)
			if json.Unmarshal([]byte(value), &expected) == nil {
				assertEqual(t, expected, []string(names))
			}
		})
	}
}

func TestImport_StopsOnAnotherKindOfFile(t *testing.T) {
	_, err := mustOpen(t, newSQLiteDSN(t)).Import(t.Context(), "job.log", strings.NewReader(strings.Repeat("text\n", 1000)))
	assertErrorContains(t, err, "job.log: stopped at line 10")
}

func FuzzAddLine(f *testing.F) {
	for line := range strings.Lines(readExpectedExport(f, exportFormat)) {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		b := newBatch(nil)
		if b.addLine(data) != nil || len(b.jobs) == 0 {
			return
		}
		decoder := newBodyDecoder(transaction{})
		if body, err := encodeBody(&b.jobs[0].record, nil); err == nil {
			row, err := decoder.decode(body)
			assertNoError(t, err)
			assertEqual(t, b.jobs[0].computeID(), new(row.toRecord()).computeID())
		}
	})
}

func TestAdd_IsIndependentOfOrder(t *testing.T) {
	forward, shuffled := mustOpen(t, newSQLiteDSN(t)), mustOpen(t, newSQLiteDSN(t))
	repos := 0
	seeded.Check(t, func(rt *rapid.T) {
		repos++
		repo := fmt.Sprint("acme/", repos)
		var all []*ci.Observation
		for n := range rapid.IntRange(1, 6).Draw(rt, "jobs") {
			var results []string
			for test, outcome := range rapid.MapOf(rapid.IntRange(100, 140), rapid.RuneFrom([]rune("pfks"))).Draw(rt, "results") {
				results = append(results, fmt.Sprintf("%d.%d=%c", repos, test, outcome))
			}
			all = append(all, newObservation(n, strings.Join(results, " "), withRepo(repo)))
		}
		mustAdd(t, forward, all...)
		mustAdd(t, shuffled, rapid.Permutation(all).Draw(rt, "order")...)
		assertEqual(t, all, mustLoad(t, shuffled, Query{Repo: repo}))
	})
	assertEqual(t, mustExport(t, forward), mustExport(t, shuffled))
}
