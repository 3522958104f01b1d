package failuretext

import "github.com/flakesift/flakesift/internal/pattern"

const (
	// A retry notice up to this length has no room for its cause, which is then on the line above.
	maxBareNoticeLength = 100
	// This many lines may follow the last retry of a loop that gave up.
	maxLinesAfterLastRetry = 3
	// This many retries show that a loop made no progress.
	minPersistentRetries = 3
)

var (
	retryNotice = pattern.New(`retrying|will retry|will be retried|trying again|will try again|going to retry|retry in \d|` +
		`tries remaining|try remaining|retries left|before (retry|next attempt)|attempt #?\d+( ?/ ?| of )\d`)
	attemptCounter = pattern.Lazy(`attempt #?(\d+)(?: ?/ ?| of )(\d+)`)
	ignoredError   = pattern.New(`falling back|non-fatal|(^|[,;.(\[] ?)(ignoring|ignored|continuing|proceeding)\b`)
	lastAttempt    = pattern.New(`(not|after|out|stop|stopped|without) retrying|retry\(total=0|\b0 (retries left|tries remaining)`)
	retriesEnded   = pattern.New(`giving up|gave up|exhausted|max(imum)?[ _]?(number of )?(retries|attempts)|` +
		`after \d+ (attempts|retries|tries)|all (\d+ )?(attempts|retries) failed|too many retries|no more retries`)
	podStart = screen.Add(`successfully pulled image|downloaded newer image|already present on machine|started container`)
	recovery = pattern.New(`succe(ss|eded)|\b(pulled|downloaded|connected|installed)\b`)
)

// flagRetriedLines flags the errors that the text itself says were retried or ignored.
func (d *Document) flagRetriedLines() {
	var notices []int
	lastPodStart := 0
	for index := range d.lines {
		switch l := &d.lines[index]; {
		case l.flags != 0 || l.isRaised:
		case l.words.has(retryWord) && retryNotice.Match(l.lower) && !isLastAttempt(l.lower):
			notices = append(notices, index)
		// apk's "WARNING: Ignoring URL" reports the failed download that its next error follows from.
		case l.words.has(retryWord) && (l.kind != kindWarning || !l.startsWith("ignoring")) && ignoredError.Match(l.lower):
			l.flags |= Retried
		case l.matches(podStart):
			lastPodStart = index
		}
	}
	// A pod's events continue past a failed pull or sandbox if the kubelet's next attempt worked.
	for index := range lastPodStart {
		if l := &d.lines[index]; containsAny(l.lower, "to pull", "errimagepull", "imagepullbackoff", "sandbox") {
			l.flags |= Retried
		}
	}
	if len(notices) > 0 && d.endsWhileRetrying(notices) {
		// The last notice reports the final error, so it is neither progress nor a mere warning.
		last := &d.lines[notices[len(notices)-1]]
		notices, last.kind, last.level = notices[:len(notices)-1], max(last.kind, kindErrorWord), levelNone
	}
	for _, index := range notices {
		start := index
		if l := &d.lines[index]; l.startsWith("retrying", "will retry", "trying again") || len(l.lower) <= maxBareNoticeLength && !l.showsSymptom() {
			start = d.findErrorAbove(index)
		}
		d.setFlag(start, index+1, Retried)
	}
}

func isLastAttempt(lower string) bool {
	if count := attemptCounter().FindStringSubmatch(lower); count != nil {
		return count[1] == count[2]
	}
	return lastAttempt.Match(lower) || retriesEnded.Match(lower)
}

// endsWhileRetrying reports whether the text ends in the last of the retries.
func (d *Document) endsWhileRetrying(notices []int) bool {
	laterLineCount := 0
	for index := notices[len(notices)-1] + 1; index < len(d.lines); index++ {
		switch l := &d.lines[index]; {
		case l.kind == kindBlank || l.flags&Title != 0:
			continue
		case retriesEnded.Match(l.lower):
			return true
		case recovery.Match(l.lower) || laterLineCount == maxLinesAfterLastRetry:
			return false
		}
		laterLineCount++
	}
	return laterLineCount == 0 || len(notices) >= minPersistentRetries
}

// findErrorAbove returns the first line of the message that ends above a retry notice.
func (d *Document) findErrorAbove(notice int) int {
	start := notice - 1
	for start > 0 && (d.lines[start].kind == kindBlank || d.lines[start].kind == kindExit || d.lines[start].indent > d.lines[notice].indent) {
		start--
	}
	return start
}
