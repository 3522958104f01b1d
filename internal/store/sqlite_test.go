package store

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	assertNoError(t, err)
	return data
}

func writeDatabaseFile(t testing.TB, data []byte) string {
	t.Helper()
	path := newSQLiteDSN(t)
	assertNoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func TestOpen_DoesNotModifyCorruptFile(t *testing.T) {
	const page = 4096
	path := newSQLiteDSN(t)
	mustAdd(t, mustOpen(t, path), newObservation(1, "cart=f"))
	good := readFile(t, path)

	foreign := newSQLiteDSN(t)
	db, err := sql.Open("sqlite", foreign)
	assertNoError(t, err)
	_, err = db.Exec(`CREATE TABLE orders (id INTEGER)`)
	assertNoError(t, err)
	assertNoError(t, db.Close())

	for name, data := range map[string][]byte{
		"text":             []byte(strings.Repeat("not a database\n", 100)),
		"one byte":         {'\n'},
		"truncated":        good[:len(good)/2],
		"last page zeroed": append(bytes.Clone(good[:len(good)-page]), make([]byte, page)...),
		"another database": readFile(t, foreign),
	} {
		t.Run(name, func(t *testing.T) {
			path := writeDatabaseFile(t, data)
			_, err := Open(t.Context(), path)
			assertErrorContains(t, err, path+": corrupt, or not a flakesift history")
			if !bytes.Equal(data, readFile(t, path)) {
				t.Fatal("the file changed")
			}
		})
	}
}

func TestOpenReadOnly_DoesNotModifyDirectory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a dir #1 100%", "history.db")
	mustAdd(t, mustOpen(t, path), newObservation(1, "cart=p"))
	before := readFile(t, path)
	assertNoError(t, os.Chmod(path, 0o400))
	assertNoError(t, os.Chmod(filepath.Dir(path), 0o500))
	defer os.Chmod(filepath.Dir(path), 0o700) //nolint:errcheck // removing the directory reports a failure

	s, err := OpenReadOnly(t.Context(), path)
	assertNoError(t, err)
	defer s.Close()
	assertEqual(t, "1", joinRunIDs(mustLoadRelated(t, s, month, newObservation(2, "cart=f")).Observations))
	files, err := os.ReadDir(filepath.Dir(path))
	assertNoError(t, err)
	if len(files) != 1 || !bytes.Equal(before, readFile(t, path)) {
		t.Fatalf("reading changed the directory: %v", files)
	}
}

func TestOpen_MalformedURLHidesPassword(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dsn := range []string{
		"postgres://ci:sesame@127.0.0.1:port/flakes",
		"postgres://ci:12/sesame@127.0.0.1/flakes",
		"postgres://ci:open@sesame@127.0.0.1/flakes",
		"postgres://ci:open?sesame@127.0.0.1/flakes",
		"postgres://ci:sesame/flakes",
		"postgres://127.0.0.1/flakes?password=sesame&sslmode=perhaps",
		"postgres://127.0.0.1/flakes&password=sesame",
		"postgres:/ci:sesame@127.0.0.1/flakes",
		"mysql://ci:sesame@127.0.0.1/flakes",
		"host=127.0.0.1 password=sesame",
	} {
		t.Run(dsn, func(t *testing.T) {
			if _, err := Open(t.Context(), dsn); err == nil || strings.Contains(err.Error(), "sesame") || !strings.Contains(err.Error(), "postgres://") {
				t.Errorf("Open(%q) returned %v, expected an error that shows the URL form and no password", dsn, err)
			}
		})
	}
	assertEqual(t, "postgres://db.example:5432/flakes", DisplayName("postgres://ci:sesame@db.example:5432/flakes?password=sesame"))
}

func TestExport_DetectsFlippedBit(t *testing.T) {
	// The stride is coprime with 8, so every bit position is flipped somewhere.
	const strideBits = 211
	path := newSQLiteDSN(t)
	s := mustOpen(t, path)
	mustImport(t, s, string(readFile(t, "testdata/format2/export.jsonl")))
	expected, original := mustExport(t, s), readFile(t, path)
	detectedCount := 0
	for bit := 0; bit < len(original)*8; bit += strideBits {
		// Free space is not worth the time.
		if index := bit / 8; !slices.ContainsFunc(original[index:min(len(original), index+4)], func(b byte) bool { return b != 0 }) {
			continue
		}
		data := bytes.Clone(original)
		data[bit/8] ^= 1 << (bit % 8)
		assertNoError(t, os.WriteFile(path, data, 0o600))
		var actual strings.Builder
		reader, err := OpenReadOnly(t.Context(), path)
		if err == nil {
			err = errors.Join(reader.Export(t.Context(), "", &actual), reader.Close())
		}
		if err != nil {
			detectedCount++
		} else if actual.String() != expected {
			t.Fatalf("with bit %d flipped, Export succeeded with other content:\n%s", bit, actual.String())
		}
	}
	if detectedCount == 0 {
		t.Fatal("no flipped bit was detected")
	}
}
