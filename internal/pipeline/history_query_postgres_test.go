//go:build integration

package pipeline

import (
	"os"
	"testing"
)

// BenchmarkHistoryQueriesPostgreSQL leaves its rows in the server's default schema.
func BenchmarkHistoryQueriesPostgreSQL(b *testing.B) {
	dsn := os.Getenv("FLAKESIFT_TEST_POSTGRES")
	if dsn == "" {
		b.Fatal("FLAKESIFT_TEST_POSTGRES is empty; .ci/services/postgres.sh sets it")
	}
	benchmarkHistoryQueries(b, dsn)
}
