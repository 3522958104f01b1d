// Command example writes a made-up history that ends now, to try reports on.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

func main() {
	runs := flag.Int("runs", synthetic.ExampleRuns, "how many runs to make up")
	tests := flag.Int("tests", synthetic.ExampleTests, "how many tests each has")
	flag.Parse()
	if err := write(flag.Arg(0), *runs, *tests); err != nil {
		fmt.Fprintln(os.Stderr, "example:", err)
		os.Exit(1)
	}
}

func write(path string, runs, tests int) error {
	if _, err := os.Stat(path); path == "" || err == nil {
		return errors.New("name a file that does not exist yet, so that no real history gets made-up runs")
	}
	ctx := context.Background()
	db, err := store.Open(ctx, path)
	if err != nil {
		return err
	}
	_, err = db.Add(ctx, synthetic.History(time.Now(), runs, tests)...)
	return errors.Join(err, db.Close())
}
