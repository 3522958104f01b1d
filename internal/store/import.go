package store

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// importBatchBytes of lines go into one transaction: few commits, little memory, and short waits for other writers.
	importBatchBytes = 2 << 20
	// maxInvalidLines distinguishes an export with errors from a file that is not an export.
	maxInvalidLines = 10
)

// Import adds the records of an export, of any format, that the store lacks.
// Invalid lines are listed in the error as name:line, and the others are still stored.
func (s *Store) Import(ctx context.Context, name string, r io.Reader) (Counts, error) {
	var total Counts
	pending := newBatch(s.Redactor)
	var errs []error
	batchBytes, lineNumber, invalidCount := 0, 0, 0
	flush := func() (canContinue bool) {
		counts, err := s.writeBatch(ctx, pending)
		total = Counts{total.Jobs + counts.Jobs, total.Visits + counts.Visits, total.Marks + counts.Marks}
		batchBytes, errs = 0, append(errs, err)
		pending.reset()
		return err == nil || errors.Is(err, ErrConflict)
	}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxRecordBytes)
	for invalidCount < maxInvalidLines && lines.Scan() {
		lineNumber++
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := pending.addLine(lines.Bytes()); err != nil {
			errs, invalidCount = append(errs, fmt.Errorf("%s:%d: %w", name, lineNumber, err)), invalidCount+1
		} else if batchBytes += len(lines.Bytes()); batchBytes >= importBatchBytes && !flush() {
			return total, errors.Join(errs...)
		}
	}
	if err := lines.Err(); err != nil {
		errs = append(errs, fmt.Errorf("%s:%d: %w", name, lineNumber+1, err))
	} else if invalidCount == maxInvalidLines {
		errs = append(errs, fmt.Errorf("%s: stopped at line %d after %d invalid lines; expected the output of flakesift history export", name, lineNumber, invalidCount))
	}
	flush()
	return total, errors.Join(errs...)
}

// addLine validates a line of an export, and adds its record to the batch.
func (b *batch) addLine(data []byte) error {
	line, err := parseLine(data)
	switch {
	case err != nil:
		return err
	case line.Observation != nil && line.Visit == nil && line.Mark == nil:
		return b.addExported(line.Observation)
	case line.Mark != nil && line.Observation == nil && line.Visit == nil:
		if err = validateMark(line.Mark); err == nil {
			b.marks = append(b.marks, *line.Mark)
		}
		return err
	case line.Visit != nil && line.Observation == nil && line.Mark == nil:
		if line.Visit.Ref == "" || line.Visit.Started.IsZero() {
			return errors.New(`the visit lacks "ref" or "started"`)
		}
		b.visits = append(b.visits, *line.Visit)
		return nil
	}
	return errors.New(`expected exactly one of "observation", "visit" and "mark"`)
}

func parseLine(data []byte) (line exportLine, err error) {
	err = json.Unmarshal(data, &line, json.RejectUnknownMembers(true))
	if err == nil && line.Format >= 1 && line.Format <= exportFormat {
		return line, nil
	}
	var header struct {
		Format int `json:"format"`
	}
	switch err := json.Unmarshal(data, &header); {
	case err != nil:
		return line, fmt.Errorf("not a line of a history export: %w", err)
	case header.Format > exportFormat:
		return line, fmt.Errorf("a newer flakesift wrote it (format %d; this release reads up to %d); upgrade flakesift", header.Format, exportFormat)
	case header.Format < 1:
		return line, errors.New(`not a line of a history export: it has no "format"`)
	}
	return line, err
}

func (b *batch) addExported(e *exportedObservation) error {
	// The tests are in no order, which the store does not need.
	o := &b.exported
	*o = ci.Observation{Job: e.Job, Tests: o.Tests[:0], Outcomes: o.Outcomes[:0], Failures: e.Failures, Findings: e.Findings, Lost: e.Lost}
	for _, class := range e.Tests {
		for _, outcome := range []ci.Outcome{ci.Passed, ci.Failed, ci.Flaky, ci.Skipped} {
			for _, name := range *class.getNames(outcome) {
				o.Tests, o.Outcomes = append(o.Tests, ci.TestID{Class: class.Class, Name: name}), append(o.Outcomes, outcome)
			}
		}
	}
	if o.Job.Started.IsZero() {
		return errors.New(`the job lacks "started"`)
	}
	if err := Validate(o); err != nil {
		return err
	}
	r := newRecord(o)
	if r.Content != "" && e.Content != "" {
		r.Content = e.Content
	}
	b.addObservation(r, o)
	return nil
}
