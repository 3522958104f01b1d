package failuretext

import (
	"math"
	"slices"
)

// weights gives each kind of block its score at the very end of a step, and what it loses each
// time the later output doubles. Tools run on after a failed test or a diagnostic, and stop at other errors.
var weights = map[kind]struct{ score, decay float64 }{
	kindSummary:    {30, 4},
	kindErrorWord:  {40, 9},
	kindError:      {62, 7},
	kindDiff:       {70, 7},
	kindFailedTest: {76, 2},
	kindAbort:      {78, 0},
	kindException:  {80, 7},
	kindAssertion:  {82, 3},
	kindDiagnostic: {90, 4},
}

const (
	// The CI system highlighted the error, or a process exited right after it although the step continued.
	confirmationBonus = 10
	// A script normally stops at a failed command, so a later command suggests that the error was survived.
	laterCommandPenalty = 30
	// The errors in a dump belong to the cluster, and those in clean-up follow from the failure.
	teardownPenalty = 45
	// A retried, captured or noisy error is the cause only if nothing else is.
	nonCausePenalty = 200
)

// rankBlocks returns the index of the primary cause: the most specific error
// that was not survived, before the errors that follow from it. It is -1 if there is none.
func (d *Document) rankBlocks() int {
	best, bestScore := -1, math.Inf(-1)
	for index, b := range d.blocks {
		if b.kind == kindExit {
			continue
		}
		score := d.scoreBlock(b)
		// Python prints the exception that ended the program after those that led to it.
		if score > bestScore || score == bestScore && (b.isChained && b.head > b.start || d.lines[b.head].isRaised && b.isChained || b.kind == kindErrorWord && !d.isStep) {
			best, bestScore = index, score
		}
	}
	if best < 0 || !d.isStep {
		return best
	}
	return d.findFirstOfSeries(best)
}

func (d *Document) scoreBlock(b block) float64 {
	head, weight := &d.lines[b.head], weights[b.kind]
	if !d.isStep && (b.kind == kindAssertion || b.kind == kindDiagnostic) {
		weight = weights[kindException]
	}
	if !d.isStep && b.kind == kindFailedTest {
		// The test's name is known already.
		weight = weights[kindSummary]
	}
	if d.isStep && b.kind == kindException && head.isSummary() {
		// It only says that a child process or a task failed.
		weight.score = weights[kindError].score - confirmationBonus
	}
	const linesPerDoubling = 4
	score := weight.score - weight.decay*math.Log2(1+float64(head.laterWork.lineCount)/linesPerDoubling)
	if head.laterWork.commandCount > 0 {
		score -= laterCommandPenalty
	}
	if head.isAnnotated && b.kind > kindSummary || d.isStep && head.flags&Outlived != 0 && d.endsProcess(b) {
		score += confirmationBonus
	}
	if head.flags&Teardown != 0 {
		score -= teardownPenalty
	}
	if head.flags&(Noise|Retried|Captured|Statistic) != 0 {
		score -= nonCausePenalty
	}
	return score
}

// findFirstOfSeries returns the first error of the same kind and command, since later ones often follow from it.
func (d *Document) findFirstOfSeries(last int) int {
	first, b, maxGapLines := last, d.blocks[last], 0
	switch b.kind {
	case kindDiagnostic, kindFailedTest, kindAssertion:
		// Compilers and test runners report other work between their errors.
		maxGapLines = 30
	case kindError:
		maxGapLines = 1
	default:
		return first
	}
	for index, earlier := range slices.Backward(d.blocks[:last]) {
		between := d.lines[earlier.head].laterWork.subtract(d.lines[d.blocks[first].head].laterWork)
		if between.commandCount > 0 || between.lineCount > maxGapLines || b.kind == kindError && between.progressCount > 0 {
			break
		}
		if earlier.kind == b.kind && d.lines[earlier.head].flags&(NonCauseFlags&^Title) == 0 {
			first = index
		}
	}
	return first
}
