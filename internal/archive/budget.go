package archive

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/dustin/go-humanize"
)

// Limits bounds the work that one job's files can cause.
type Limits struct {
	// Bytes is the most that all files may hold once unpacked.
	Bytes int64
	// Entries is the most files, those inside archives included.
	Entries int64
	// Depth is the most layers of archive and compression around a file.
	Depth int
	// Ratio is the most that a file may grow by unpacking. Files may go past it
	// by Grace bytes between them, since a small one can shrink without bound.
	Ratio, Grace int64
}

// DefaultLimits are far above real jobs, whose must-gathers hold some thousand
// files and some hundred megabytes, three layers deep, at a ratio of about 15.
func DefaultLimits() Limits {
	return Limits{Bytes: 32 << 30, Entries: 150_000, Depth: 10, Ratio: 250, Grace: 64 << 20}
}

// budget is what has been used of one job's limits.
type budget struct {
	Limits
	bytes, entries, grace atomic.Int64
}

func (b *budget) addEntry() error {
	if b.entries.Add(1) > b.Entries {
		return fmt.Errorf("the job's file count exceeds the limit of %s", humanize.Comma(b.Entries))
	}
	return nil
}

// usage counts the bytes of one top-level file as it is unpacked.
type usage struct {
	name   string
	budget *budget
	// packed is what was read of the file, unpacked what that produced, and graceUsed its share of Limits.Grace.
	packed, unpacked, graceUsed atomic.Int64
	limitErr                    atomic.Pointer[error]
}

func (a *usage) addPacked(n int) error {
	a.packed.Add(int64(n))
	return a.addBytes(n)
}

func (a *usage) addBytes(n int) error {
	if a.budget.bytes.Add(int64(n)) > a.budget.Bytes {
		return a.abort(fmt.Errorf("the job's total size exceeds the limit of %s", humanize.IBytes(uint64(a.budget.Bytes))))
	}
	return a.err()
}

func (a *usage) addUnpacked(n int) error {
	excess := a.unpacked.Add(int64(n)) - a.packed.Load()*a.budget.Ratio - a.graceUsed.Load()
	if excess = min(excess, int64(n)); excess > 0 {
		a.graceUsed.Add(excess)
		if a.budget.grace.Add(excess) > a.budget.Grace {
			return a.abort(fmt.Errorf("the compression ratio exceeds the limit of %d", a.budget.Ratio))
		}
	}
	return a.addBytes(n)
}

// abort stops all further work on the file.
func (a *usage) abort(err error) error {
	a.limitErr.CompareAndSwap(nil, &err)
	return a.err()
}

func (a *usage) err() error {
	if err := a.limitErr.Load(); err != nil {
		return *err
	}
	return nil
}

// meteredReader is a reader that charges for what it reads, and ends with its context.
type meteredReader struct {
	ctx    context.Context
	r      io.Reader
	charge func(n int) error
}

func (m *meteredReader) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(p)
	if limitErr := m.charge(n); limitErr != nil {
		return n, limitErr
	}
	return n, err
}
