package history

import "github.com/flakesift/flakesift/internal/ci"

// emptyName is the number of "" in Index.names.
const emptyName = 0

// runNumbers stand for a run's facts in loops. Equal numbers mean equal facts.
type runNumbers struct {
	// jobNumber stands for Series.Job, and sourceNumber for Source.
	jobNumber                                                             int
	sourceNumber                                                          int32
	repoNumber, baseBranchNumber, commitNumber, runIDNumber, authorNumber int32
}

// numbering gives each distinct value a number.
type numbering[T comparable] map[T]int32

func (n numbering[T]) add(value T) int32 {
	number, found := n[value]
	if !found {
		number = int32(len(n)) //nolint:gosec // No history has that many runs.
		n[value] = number
	}
	return number
}

// find returns -1 for a value that was not added.
func (n numbering[T]) find(value T) int32 {
	if number, found := n[value]; found {
		return number
	}
	return -1
}

// setNames sets the numbers of the job's names to those that getNumber returns.
func (n *runNumbers) setNames(ix *Index, key *seriesKey, job *ci.Job, getNumber func(string) int32) {
	n.repoNumber, n.baseBranchNumber = getNumber(key.Job.Repo), getNumber(key.getBaseBranch(ix))
	n.commitNumber, n.runIDNumber, n.authorNumber = getNumber(job.Commit), getNumber(job.Run), getNumber(job.Author)
}

// mayHaveSameCode is false only if SameCode is false for the two runs.
func (n *runNumbers) mayHaveSameCode(other *runNumbers) bool {
	return n.commitNumber == other.commitNumber || n.commitNumber == emptyName || other.commitNumber == emptyName
}
