package trend

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
)

// A grid is as large as a screen shows.
const maxGridRows, maxGridColumns = 20, 120

// Grid is a job's most often failed tests by its latest runs.
type Grid struct {
	// Columns are oldest first.
	Columns []Column
	Rows    []Row
	// OmittedRowCount is how many other tests failed in those runs.
	OmittedRowCount int
}

// Column is a run, and its verdict in hindsight.
type Column struct {
	Run
	Verdict ci.Verdict
}

// Row is one test, with a cell for each column. Test is zero for the job's own failures.
type Row struct {
	Test  ci.TestID
	Cells []Cell
}

// Cell is how a test ended in a run. Cause is nil if it passed, or failed only through another test.
type Cell struct {
	Outcome ci.Outcome
	Cause   *Cause
}

func buildGrid(runs []*run) Grid {
	var (
		grid  Grid
		tests counter[*failedTest]
	)
	for _, r := range runs {
		grid.Columns = append(grid.Columns, Column{r.describe(), r.getVerdict()})
		for i := range r.failures {
			// A test that failed a run comes before all that only needed retries.
			f := &r.failures[i]
			if tests.add(f.test); !f.Retried {
				tests.counts[f.test] += maxGridColumns
			}
		}
	}
	for _, test := range takeFirst(tests.sortByCount(), maxGridRows) {
		row := Row{Test: test.TestID, Cells: make([]Cell, len(runs))}
		for i, r := range runs {
			row.Cells[i] = test.getCell(r)
		}
		grid.Rows = append(grid.Rows, row)
	}
	grid.OmittedRowCount = len(tests.items) - len(grid.Rows)
	return grid
}

func (t *failedTest) getCell(r *run) Cell {
	i, hasFailure := slices.BinarySearchFunc(t.failures, r.Order, func(f *failure, order int) int { return cmp.Compare(f.run.Order, order) })
	switch hasPassed := t.passed.Contains(r.Order); {
	case hasFailure && hasPassed:
		return Cell{ci.Flaky, t.failures[i].cluster.cause}
	case hasFailure:
		return Cell{ci.Failed, t.failures[i].cluster.cause}
	case hasPassed:
		return Cell{Outcome: ci.Passed}
	case t.executed.Contains(r.Order) && t.job == nil:
		return Cell{Outcome: ci.Failed}
	}
	return Cell{}
}
