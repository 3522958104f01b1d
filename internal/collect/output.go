package collect

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/truncate"
)

// Paths in the output directory.
const (
	jobLogName     = "job.log"
	clusterDir     = "cluster"
	collectorLog   = clusterDir + "/collect.log"
	podLogDir      = clusterDir + "/pods"
	objectFileType = ".jsonl"
)

// minMaxBytes leaves room for the manifest and for some data.
const minMaxBytes = 4 * manifestReserve

// budget is the number of bytes that one category of files may still use.
// Separate budgets keep a noisy container from displacing events or test output.
type budget struct{ remaining atomic.Int64 }

// output is the output directory. Its methods record errors as problems.
type output struct {
	dir      string
	root     *os.Root // nil if dir cannot be opened
	redactor *redact.Redactor
	problems problemList

	maxBytes                                 int64
	objectBudget, podLogBudget, jobLogBudget budget
}

func openOutput(dir string, maxBytes int64, redactor *redact.Redactor) *output {
	o := &output{dir: dir, redactor: redactor, maxBytes: maxBytes}
	o.problems.redactor = redactor
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		o.root, err = os.OpenRoot(dir)
	}
	if err != nil {
		o.problems.set("directory", ci.Problem{File: ".", Message: "nothing was recorded: " + err.Error(), Lost: true})
		return o
	}
	// Files of an earlier run in this directory count towards the limit.
	quarter, podLogBytes := (maxBytes-manifestReserve)/4, o.measure(podLogDir)
	o.objectBudget.remaining.Store(2*quarter - (o.measure(clusterDir) - podLogBytes))
	o.podLogBudget.remaining.Store(quarter - podLogBytes)
	o.jobLogBudget.remaining.Store(quarter - o.measure(jobLogName))
	return o
}

// measure returns the total size of the readable files at or below name.
func (o *output) measure(name string) (size int64) {
	_ = fs.WalkDir(o.root.FS(), name, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

func (o *output) close() {
	if o.root != nil {
		o.root.Close()
	}
}

// appendFile is a file of whole lines, created on the first write. Writes are
// unbuffered, so the file is readable whenever the process is killed. After the
// first failure, it discards its input. It is safe for concurrent use.
type appendFile struct {
	output *output
	name   string
	budget *budget

	mu        sync.Mutex
	file      *os.File
	isStopped bool
}

func (o *output) newAppendFile(name string, budget *budget) *appendFile {
	return &appendFile{output: o, name: name, budget: budget, isStopped: o.root == nil}
}

func (f *appendFile) writeLines(lines []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isStopped || len(lines) == 0 {
		return
	}
	if err := f.write(lines); err != nil {
		f.isStopped = true
		name := f.name
		if path.Dir(name) == podLogDir {
			name = podLogDir // one problem for all container logs
		}
		f.output.problems.set("write "+name, ci.Problem{File: name, Message: "recording stopped: " + err.Error(), Lost: name == jobLogName})
	}
}

func (f *appendFile) write(lines []byte) (err error) {
	if f.budget.remaining.Add(-int64(len(lines))) < 0 {
		return fmt.Errorf("its share of --max-size (%s) is used up", humanize.IBytes(uint64(f.output.maxBytes)))
	}
	if f.file == nil {
		if err := f.output.root.MkdirAll(path.Dir(f.name), 0o777); err != nil {
			return err
		}
		if f.file, err = f.output.root.OpenFile(f.name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
			return err
		}
	}
	written, err := f.file.Write(lines)
	if err != nil && written > 0 {
		// Remove the partial line that a full disk leaves.
		if info, statErr := f.file.Stat(); statErr == nil {
			_ = f.file.Truncate(info.Size() - int64(written))
		}
	}
	return err
}

func (f *appendFile) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isStopped = true; f.file != nil {
		f.file.Close()
	}
}

// maxProblems bounds the manifest.
const maxProblems = 50

// problemList holds the latest problem for each key. It is safe for concurrent use.
type problemList struct {
	redactor *redact.Redactor
	mu       sync.Mutex
	byKey    map[string]ci.Problem
}

func (l *problemList) set(key string, problem ci.Problem) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byKey == nil {
		l.byKey = map[string]ci.Problem{}
	}
	if _, exists := l.byKey[key]; exists || problem.Lost || len(l.byKey) < maxProblems {
		problem.Message = truncate.Text(l.redactor.Text(problem.Message), maxProblemLength, truncate.KeepStart)
		l.byKey[key] = problem
	}
}

const maxProblemLength = 400

func (l *problemList) remove(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byKey, key)
}

func (l *problemList) list() []ci.Problem {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.SortedFunc(maps.Values(l.byKey), func(a, b ci.Problem) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Message, b.Message))
	})
}
