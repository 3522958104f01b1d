//go:build integration

package store

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"testing"
)

func getServerURL(t testing.TB) *url.URL {
	address, err := url.Parse(os.Getenv("FLAKESIFT_TEST_POSTGRES"))
	if err != nil || address.Host == "" {
		t.Fatal("FLAKESIFT_TEST_POSTGRES must be a postgres:// URL; .ci/services/postgres.sh sets it")
	}
	return address
}

func newPostgresDSN(t testing.TB) string {
	address, schema := getServerURL(t), "test_"+strings.ToLower(rand.Text())
	db, err := sql.Open("pgx", address.String())
	assertNoError(t, err)
	_, err = db.Exec("CREATE SCHEMA " + schema)
	assertNoError(t, err)
	t.Cleanup(func() {
		_, err := db.Exec("DROP SCHEMA " + schema + " CASCADE")
		assertNoError(t, err)
		assertNoError(t, db.Close())
	})
	options := address.Query()
	options.Set("search_path", schema)
	address.RawQuery = options.Encode()
	return address.String()
}

func TestPostgreSQL(t *testing.T) { runContractTests(t, newPostgresDSN) }

func TestOpen_WrongPasswordIsNotPrinted(t *testing.T) {
	address := getServerURL(t)
	address.User = url.UserPassword(address.User.Username(), "opensesame")
	_, err := Open(t.Context(), address.String())
	assertErrorContains(t, err, "authentication failed")
	if strings.Contains(err.Error(), "opensesame") {
		t.Fatal(err)
	}
}

func BenchmarkLoadRelatedPostgreSQL(b *testing.B) { benchmarkLoadRelated(b, newPostgresDSN(b), 5000) }
