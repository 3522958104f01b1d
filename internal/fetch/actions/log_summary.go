package actions

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/pattern"
)

const (
	// maxLineBytes is how much of a line is examined. The runner's own lines are short.
	maxLineBytes = 64 << 10
	// maxStepHeaders is the limit of steps in a job.
	maxStepHeaders = 1000
)

// logSummary is the structure of a job's log: its steps, uploads and merges.
type logSummary struct {
	uploads []upload
	headers []stepHeaderLine
	// hasUploadStep is set if an upload action ran, whether or not it logged an artifact.
	hasUploadStep bool
	// hasErrorLine is set if the runner logged an error.
	hasErrorLine, lacksFinalNewline bool
	waits                           []backgroundWait
	// hasMerge is set if the job ran git merge, rebase or pull, last at mergeTime.
	hasMerge  bool
	mergeTime time.Time
	// fetchedTips maps a branch to the abbreviated commit that git fetch last reported for it.
	fetchedTips map[string]string
	steps       stepAnalysis
}

// stepHeaderLine is the line that opens a step, or a step of a composite action.
type stepHeaderLine struct {
	line  int
	time  time.Time
	title string
}

// backgroundWait is the log output of a wait step.
type backgroundWait struct {
	window      ci.Window
	failedSteps []string
}

// upload is a log line that reports an uploaded artifact. Before v4 it has only a name.
type upload struct {
	name     string
	id, size int64
}

// maxUploads is twice GitHub's limit for one job.
const maxUploads = 1000

var (
	uploadedLine  = pattern.Lazy(`^Artifact (.+) has been successfully uploaded!(?: Final size is (\d+) bytes\. Artifact ID is (\d+))?`)
	waitStartLine = pattern.Lazy(`^Waiting for (?:all )?background step\(s\) to complete`)
	finalizedLine = pattern.Lazy(`^Artifact (.+?)(?:\.zip)? successfully finalized\. Artifact ID (\d+)`)
)

// lineKeywords select the lines, outside step headers, that addLine can use.
var lineKeywords = []string{"##[", "Artifact ", " background step", ": Failed", "Merge made", "rebased", " -> "}

func scanLog(r io.Reader) (*logSummary, error) {
	summary := &logSummary{fetchedTips: map[string]string{}}
	lines := bufio.NewReaderSize(r, maxLineBytes)
	for number := 1; ; {
		line, err := lines.ReadSlice('\n')
		if len(line) > 0 {
			// Most lines are test output, which is skipped without parsing.
			if summary.steps.inHeader || slices.ContainsFunc(lineKeywords, func(keyword string) bool { return bytes.Contains(line, []byte(keyword)) }) {
				text, at := cilog.Unwrap(line)
				summary.addLine(string(text), number, at)
			}
			if summary.lacksFinalNewline = line[len(line)-1] != '\n'; !summary.lacksFinalNewline {
				number++
			}
		}
		if errors.Is(err, io.EOF) {
			return summary, nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return summary, err
		}
	}
}

func (f *logSummary) addLine(line string, number int, at time.Time) {
	f.steps.addLine(line)
	if strings.HasPrefix(line, stepHeaderPrefix) && len(f.headers) < maxStepHeaders {
		f.headers = append(f.headers, stepHeaderLine{number, at, strings.TrimPrefix(line, "##[group]")})
	}
	f.hasErrorLine = f.hasErrorLine || strings.HasPrefix(line, "##[error]")
	f.hasUploadStep = f.hasUploadStep || strings.HasPrefix(line, stepHeaderPrefix) && strings.Contains(line, "upload-artifact")
	f.addWaitLine(line, at)
	f.addGitLine(line, at)
	if len(f.uploads) == maxUploads {
		return
	}
	if m := uploadedLine().FindStringSubmatch(line); m != nil {
		found := upload{name: m[1], size: parseInteger(m[2]), id: parseInteger(m[3])}
		f.uploads = append(slices.DeleteFunc(f.uploads, func(u upload) bool { return u.id != 0 && u.id == found.id }), found)
	} else if m := finalizedLine().FindStringSubmatch(line); m != nil {
		f.uploads = append(f.uploads, upload{name: m[1], id: parseInteger(m[2])})
	}
}

func (f *logSummary) addWaitLine(line string, at time.Time) {
	if waitStartLine().MatchString(line) && len(f.waits) < maxStepHeaders {
		f.waits = append(f.waits, backgroundWait{window: ci.Window{Start: at}})
	}
	if len(f.waits) == 0 {
		return
	}
	wait := &f.waits[len(f.waits)-1]
	if strings.HasPrefix(line, "Finished waiting for ") {
		wait.window.End = at
	} else if name, isFailed := strings.CutSuffix(line, ": Failed"); isFailed && at.Sub(wait.window.End) < time.Second && len(wait.failedSteps) < maxStepHeaders {
		wait.failedSteps = append(wait.failedSteps, strings.TrimSpace(name))
	}
}

func (f *logSummary) addGitLine(line string, at time.Time) {
	isScript := f.steps.inHeader && strings.HasPrefix(line, scriptColor)
	if isScript && mergeCommand().MatchString(cilog.Plain(line)) || mergeOutput().MatchString(line) {
		f.hasMerge, f.mergeTime = true, at
	} else if m := fetchOutput().FindStringSubmatch(line); m != nil && len(f.fetchedTips) < maxStepHeaders {
		f.fetchedTips[m[2]] = m[1]
	}
}
