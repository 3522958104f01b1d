package store

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// exportFormat is the version of the exported lines. Import also reads every earlier version.
const exportFormat = 2

// exportLine is one line of an export. It holds one self-contained record, so
// that exports can be filtered and concatenated.
type exportLine struct {
	Format      int                  `json:"format"`
	Observation *exportedObservation `json:"observation,omitzero"`
	Visit       *Visit               `json:"visit,omitzero"`
	Mark        *ci.Mark             `json:"mark,omitzero"`
}

type exportedObservation struct {
	record
	Tests []exportedClass `json:"tests,omitempty"`
}

// exportedClass is the names of one class's tests, by outcome.
type exportedClass struct {
	Class   string   `json:"class,omitempty"`
	Passed  nameList `json:"passed,omitempty"`
	Failed  nameList `json:"failed,omitempty"`
	Flaky   nameList `json:"flaky,omitempty"`
	Skipped nameList `json:"skipped,omitempty"`
}

// nameList is a JSON array of strings. Names are most of an export, so it decodes them into one allocation.
type nameList []string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *nameList) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	if names, ok := splitPlainStrings(string(value)); ok {
		*l = names
		return nil
	}
	err = json.Unmarshal(value, (*[]string)(l))
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		mismatch.JSONPointer = decoder.StackPointer() + mismatch.JSONPointer
	}
	return err
}

// splitPlainStrings returns the elements of a valid JSON value, if it is an array of strings without escape sequences.
func splitPlainStrings(array string) (elements []string, ok bool) {
	if array[0] != '[' || strings.Contains(array, `\`) {
		return nil, false
	}
	elements = make([]string, 0, strings.Count(array, `"`)/2)
	for i := 1; i < len(array)-1; i++ {
		switch array[i] {
		case '"':
			length := strings.IndexByte(array[i+1:], '"')
			elements, i = append(elements, array[i+1:i+1+length]), i+1+length
		case ',', ' ':
		default:
			return nil, false
		}
	}
	return elements, true
}

func (c *exportedClass) getNames(outcome ci.Outcome) *nameList {
	switch outcome {
	case ci.Passed:
		return &c.Passed
	case ci.Failed:
		return &c.Failed
	case ci.Flaky:
		return &c.Flaky
	}
	return &c.Skipped
}

// Export writes the history of repo, or all of it if repo is empty, as JSON lines.
// Equal histories give equal bytes, whatever the order of ingest. It verifies the
// database's indexes and every checksum, and returns ErrCorrupt if one is wrong.
func (s *Store) Export(ctx context.Context, repo string, w io.Writer) error {
	out := bufio.NewWriter(w)
	err := s.read(ctx, func(tx transaction) error {
		if err := runCheck(tx, s.integrityCheckQuery); err != nil {
			return err
		}
		condition, args := Query{Repo: repo}.buildCondition()
		visits, err := selectVisits(tx, condition, args...)
		if err != nil {
			return err
		}
		tx.redactor.Value(&visits)
		marks, err := selectMarks(tx, repo)
		if err == nil {
			err = exportObservations(tx, out, condition, args)
		}
		for i := 0; i < len(visits) && err == nil; i++ {
			err = writeLine(out, exportLine{Visit: &visits[i]})
		}
		for i := 0; i < len(marks) && err == nil; i++ {
			err = writeLine(out, exportLine{Mark: &marks[i]})
		}
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

func exportObservations(tx transaction, out io.Writer, condition string, args []any) error {
	ids, err := collectUsedTestIDs(tx, condition, args...)
	if err != nil {
		return err
	}
	tests, err := loadCatalog(tx, ids)
	if err != nil {
		return err
	}
	merged, err := loadMergedPRs(tx)
	if err != nil {
		return err
	}
	decoder, list := newBodyDecoder(tx), newSharedTestList(tests)
	return tx.forEachRow(func(rows *sql.Rows) error {
		var body sql.RawBytes
		if err := rows.Scan(&body); err != nil {
			return err
		}
		row, err := decoder.decode(body)
		if err != nil {
			return err
		}
		merged.apply(row)
		list.add(row)
		list.flush()
		return writeLine(out, exportLine{Observation: &exportedObservation{row.toRecord(), groupByClass(&row.Observation)}})
	}, `SELECT body FROM flakesift_observations WHERE `+condition+` ORDER BY started, id`, args...)
}

// writeLine escapes "##[", which a CI runner would execute as a command if the export reached its log.
func writeLine(out io.Writer, line exportLine) error {
	line.Format = exportFormat
	encoded, err := json.Marshal(line, jsontext.AllowInvalidUTF8(true), jsontext.EscapeForJS(true))
	if err == nil {
		_, err = out.Write(append(bytes.ReplaceAll(encoded, []byte("##["), []byte(`##\u005b`)), '\n'))
	}
	return err
}

func groupByClass(o *ci.Observation) []exportedClass {
	var classes []exportedClass
	for i, test := range o.Tests {
		if i == 0 || test.Class != o.Tests[i-1].Class {
			classes = append(classes, exportedClass{Class: test.Class})
		}
		names := classes[len(classes)-1].getNames(o.Outcomes[i])
		*names = append(*names, test.Name)
	}
	return classes
}
