package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	writerCount   = 8
	runsPerWriter = 15
)

// TestMain lets the tests start this program again as a writer or a reader.
func TestMain(m *testing.M) {
	role := os.Getenv("FLAKESIFT_TEST_ROLE")
	if role == "" {
		os.Exit(m.Run())
	}
	if err := runRole(context.Background(), role, os.Getenv("FLAKESIFT_TEST_DSN")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func newRoleCommand(t *testing.T, role, dsn string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "FLAKESIFT_TEST_ROLE="+role, "FLAKESIFT_TEST_DSN="+dsn)
	cmd.Stderr = t.Output()
	return cmd
}

// newWriterRun has a test of its own, so that writers race for ids.
func newWriterRun(n int) *ci.Observation { return newObservation(n, fmt.Sprintf("cart=p own%d=f", n)) }

func runRole(ctx context.Context, role, dsn string) error {
	if role == "reader" {
		s, err := OpenReadOnly(ctx, dsn)
		if err != nil {
			return err
		}
		return errors.Join(s.Export(ctx, "", os.Stdout), s.Close())
	}
	s, err := Open(ctx, dsn)
	if err != nil {
		return err
	}
	defer s.Close()
	if role == "blocked" {
		return s.write(ctx, writeAndWait)
	}
	writer, err := strconv.Atoi(role)
	for i := 0; i < runsPerWriter && err == nil; i++ {
		// Every writer also adds the first one's runs.
		_, err = s.Add(ctx, newWriterRun(writer*runsPerWriter+i), newWriterRun(i))
	}
	return err
}

// writeAndWait writes more than SQLite's cache holds, so that the file itself
// has changed, and never commits.
func writeAndWait(tx transaction) error {
	const blobSize = 100 << 10
	for n := range 50 {
		if _, err := tx.exec(`INSERT INTO flakesift_test_names (block, hashes, body) VALUES ($1, $2, $2)`, n+1, make([]byte, blobSize)); err != nil {
			return err
		}
	}
	fmt.Println("writing")
	_, _ = io.Copy(io.Discard, os.Stdin)
	return io.ErrUnexpectedEOF
}

func testConcurrentWriters(t *testing.T, newDSN dsnFactory) {
	dsn := newDSN(t)
	var processes []*exec.Cmd
	for i := range writerCount {
		processes = append(processes, newRoleCommand(t, strconv.Itoa(i), dsn))
		assertNoError(t, processes[i].Start())
	}
	for _, process := range processes {
		assertNoError(t, process.Wait())
	}
	var expected []*ci.Observation
	for n := range writerCount * runsPerWriter {
		expected = append(expected, newWriterRun(n))
	}
	assertEqual(t, expected, mustLoad(t, mustOpen(t, dsn), Query{}))
}

func testKilledWriter(t *testing.T, newDSN dsnFactory) {
	dsn := newDSN(t)
	s := mustOpen(t, dsn)
	mustAdd(t, s, newObservation(1, "cart=f"))
	before := mustExport(t, s)

	killWriter(t, dsn)
	reader, err := OpenReadOnly(t.Context(), dsn)
	assertNoError(t, err)
	defer reader.Close()
	assertEqual(t, before, mustExport(t, reader))
	assertEqual(t, 1, mustAdd(t, mustOpen(t, dsn), newObservation(2, "cart=p")))
}

// killWriter kills a process in the middle of a write transaction.
func killWriter(t *testing.T, dsn string) {
	blocked := newRoleCommand(t, "blocked", dsn)
	_, err := blocked.StdinPipe()
	assertNoError(t, err)
	stdout, err := blocked.StdoutPipe()
	assertNoError(t, err)
	assertNoError(t, blocked.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	assertNoError(t, err)
	assertNoError(t, blocked.Process.Kill())
	if blocked.Wait() == nil {
		t.Fatal("the writer finished")
	}
}
