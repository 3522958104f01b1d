// Command flakesift says whether a rerun will fix a failed CI job, and why.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
)

func main() {
	delayFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	a := newApp(os.Stdin, os.Stdout, os.Stderr, os.Getenv, time.Now)
	a.redactEnvironment(os.Environ())
	status := a.run(ctx, os.Args[1:])
	stop()
	os.Exit(status)
}

// delayFirstCollection lets the heap reach 20 MB instead of 4 before it is first
// collected. Loading the rules would otherwise cost a small job several collections.
func delayFirstCollection() {
	defaultPercent := debug.SetGCPercent(500)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, defaultPercent)
}
