package compare

import "fmt"

// Rerun says whether another rerun is worth it.
type Rerun string

// The answers.
const (
	Needless  Rerun = "needless"  // nothing fails any more
	Worth     Rerun = "worth"     // all that is red has passed on this code, or has not been tried again
	Pointless Rerun = "pointless" // something failed the same way twice
	Unclear   Rerun = "unclear"
)

func (c *Comparison) advise() {
	counts := map[Change]int{}
	// unconfirmedCount are new failures that this code is not known to have passed.
	unconfirmedCount, fixedCount, hasMissingResults := 0, 0, false
	for _, job := range c.Jobs {
		hasMissingResults = hasMissingResults || job.mayHideFailure()
		for _, f := range job.Failures {
			counts[f.Change]++
			if f.Change == New && (!f.PassedBefore || job.Code == OtherCode) {
				unconfirmedCount++
			}
			if f.Change == Passed && job.Code == OtherCode {
				fixedCount++
			}
		}
	}
	setAdvice := func(answer Rerun, count int, singular, plural, advice string) {
		if c.Rerun = answer; count == 1 {
			c.Summary = fmt.Sprintf("1 failure %s. %s", singular, advice)
		} else {
			c.Summary = fmt.Sprintf("%d failures %s. %s", count, plural, advice)
		}
	}
	switch {
	case counts[Same] > 0:
		setAdvice(Pointless, counts[Same], "came back the same way", "came back the same way", "Another rerun is unlikely to help.")
	case counts[Different] > 0:
		setAdvice(Unclear, counts[Different], "gave way to another", "gave way to others", "What failed has not passed yet, so read both before you rerun.")
	case unconfirmedCount > 0:
		setAdvice(Unclear, unconfirmedCount, "is new", "are new", "What failed has not passed on this code, so read it before you rerun.")
	case counts[New] > 0:
		setAdvice(Worth, counts[New], "is new, in what passed the first time", "are new, in what passed the first time", "Another rerun may well pass.")
	case counts[NotRun] > 0:
		setAdvice(Worth, counts[NotRun], "has no second result", "have no second result", "Only a rerun that gets that far can tell.")
	case hasMissingResults:
		c.Rerun, c.Summary = Unclear, "No failure came back, but some results are missing."
	case fixedCount > 0:
		setAdvice(Needless, counts[Passed], "is gone", "are gone", "The code changed in between, so that may be a fix and no flake.")
	case counts[Passed] > 0:
		setAdvice(Needless, counts[Passed], "was a flake", "were flakes", "Nothing is left to rerun.")
	default:
		c.Rerun, c.Summary = Needless, "Nothing failed either time."
	}
}
