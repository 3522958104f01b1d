package report_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
)

func TestRecordsKeepTheirOrderAcrossBatches(t *testing.T) {
	const count = 5000
	var out bytes.Buffer
	records := report.NewRecordWriter(&out, nil)
	for i := range count {
		if err := records.Write(ci.Record{Text: strconv.Itoa(i)}); err != nil {
			t.Fatal(err)
		}
	}
	if err := records.Flush(); err != nil {
		t.Fatal(err)
	}
	read := 0
	for line := range bytes.Lines(out.Bytes()) {
		var rec ci.Record
		if err := json.Unmarshal(line, &rec); err != nil || rec.Text != strconv.Itoa(read) {
			t.Fatalf("record %d is %s: %v", read, line, err)
		}
		read++
	}
	if read != count {
		t.Errorf("%d records of %d", read, count)
	}
}

func TestRecordsReportAFailedWrite(t *testing.T) {
	reader, writer := io.Pipe()
	records := report.NewRecordWriter(writer, nil)
	if err := errors.Join(reader.Close(), records.Write(ci.Record{Text: "lost"}), records.Flush()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
