package report

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
)

// batchSize is about how many bytes of records are written at once.
const batchSize = 256 << 10

// RecordWriter writes records of evidence as JSON lines, redacted. That takes as long
// as reading them, so one batch is written while the next is gathered.
type RecordWriter struct {
	w        io.Writer
	redactor *redact.Redactor
	// streams is keyed by file name, because the records of several files may interleave.
	streams      map[string]*fileStreams
	batch, spare []ci.Record
	size         int
	encoded      bytes.Buffer
	writing      errgroup.Group
}

// fileStreams redact each record of one file in the context of the records before it.
type fileStreams struct{ text, message *redact.Stream }

// NewRecordWriter returns a writer that Flush must end.
func NewRecordWriter(w io.Writer, redactor *redact.Redactor) *RecordWriter {
	return &RecordWriter{w: escapingWriter{w}, redactor: redactor, streams: map[string]*fileStreams{}}
}

// Write writes one record. Its error may be that of an earlier one.
func (r *RecordWriter) Write(rec ci.Record) error {
	const otherFields = 256
	r.batch = append(r.batch, rec)
	if r.size += len(rec.Text) + len(rec.Message) + otherFields; r.size < batchSize {
		return nil
	}
	return r.startWriting()
}

// Flush writes what is pending.
func (r *RecordWriter) Flush() error {
	if err := r.startWriting(); err != nil {
		return err
	}
	return r.writing.Wait()
}

// startWriting begins to write the batch, once the one before it is written.
func (r *RecordWriter) startWriting() error {
	full := r.batch
	err := r.writing.Wait()
	r.batch, r.spare, r.size = r.spare[:0], full, 0
	if err == nil {
		r.writing.Go(func() error { return r.write(full) })
	}
	return err
}

func (r *RecordWriter) write(batch []ci.Record) error {
	encoder := jsontext.NewEncoder(&r.encoded, newJSONOptions())
	for i := range batch {
		r.redactRecord(&batch[i])
		if err := json.MarshalEncode(encoder, &batch[i]); err != nil {
			return err
		}
	}
	_, err := r.encoded.WriteTo(r.w)
	return err
}

func (r *RecordWriter) redactRecord(record *ci.Record) {
	streams := r.streams[record.File]
	if streams == nil {
		streams = &fileStreams{r.redactor.NewStream(), r.redactor.NewStream()}
		r.streams[record.File] = streams
	}
	record.Text, record.Message = streams.text.Text(record.Text), streams.message.Text(record.Message)
	for _, field := range []*string{&record.File, &record.Namespace, &record.Object, &record.ObjectKind, &record.Container, &record.Node, &record.Component, &record.Reason} {
		*field = r.redactor.Text(*field)
	}
}
