package archive

import (
	"sync"

	"golang.org/x/sync/errgroup"
)

// maxDownloads is how many remote files are read at once. Each mostly waits, and
// holds well under a megabyte.
const maxDownloads = 32

// Pool shares the machine's cores among the files of all jobs. A nil pool
// does everything in order, on the caller's goroutine.
type Pool struct{ cores, network errgroup.Group }

// NewPool returns a pool for the given number of cores.
func NewPool(coreCount int) *Pool {
	p := new(Pool)
	p.cores.SetLimit(coreCount)
	p.network.SetLimit(maxDownloads)
	return p
}

// run waits for a free slot, and then starts work as a member of running.
func (p *Pool) run(running *sync.WaitGroup, remote bool, work func()) {
	switch task := newTask(running, work); {
	case p == nil:
		_ = task()
	case remote:
		p.network.Go(task)
	default:
		p.cores.Go(task)
	}
}

// RunOrInline starts work on an idle core as a member of running, and reports
// true. If no core is idle, it does the work before it returns.
func (p *Pool) RunOrInline(running *sync.WaitGroup, work func()) bool {
	task := newTask(running, work)
	if p != nil && p.cores.TryGo(task) {
		return true
	}
	_ = task()
	return false
}

// newTask adds work to running. The task always returns nil.
func newTask(running *sync.WaitGroup, work func()) func() error {
	running.Add(1)
	return func() error {
		defer running.Done()
		work()
		return nil
	}
}
