package store

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/internal/ci"
)

// maxRecordBytes is several times the size of a job with 200,000 tests and 10,000 failures.
const maxRecordBytes = 256 << 20

var (
	getCompressor = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true))
	})
	getDecompressor = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(maxRecordBytes))
	})
)

// compress returns a zstd frame, whose checksum detects corruption.
func compress(plain []byte) ([]byte, error) {
	if len(plain) > maxRecordBytes {
		return nil, fmt.Errorf("a record of %d MiB exceeds the limit of %d MiB", len(plain)>>20, maxRecordBytes>>20)
	}
	encoder, err := getCompressor()
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(plain, nil), nil
}

// decompress may reuse buffer.
func decompress(frame, buffer []byte) ([]byte, error) {
	decoder, err := getDecompressor()
	if err != nil {
		return nil, err
	}
	plain, err := decoder.DecodeAll(frame, buffer[:0])
	if err != nil {
		return nil, newCorruptionError("%w", err)
	}
	return plain, nil
}

// getDecompressedSize reads a frame's header. A small frame may not state its size, and counts as its own.
func getDecompressedSize(frame []byte) int {
	var header zstd.Header
	if header.Decode(frame) != nil {
		return len(frame)
	}
	return max(len(frame), int(min(header.FrameContentSize, maxRecordBytes)))
}

// encodeBody compresses the record, as one line of JSON, followed by the outcomes.
func encodeBody(r *record, outcomes packedOutcomes) ([]byte, error) {
	plain, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	body, err := compress(append(append(plain, '\n'), outcomes...))
	if err != nil {
		return nil, fmt.Errorf("job %q: %w", r.Job.Name, err)
	}
	return body, nil
}

// splitBody divides a decompressed body.
func splitBody(plain []byte) (recordJSON []byte, outcomes packedOutcomes) {
	recordJSON, outcomes, _ = bytes.Cut(plain, []byte{'\n'})
	return recordJSON, outcomes
}

// observationRow is a decoded row. Its Tests and Outcomes are set from outcomes by a sharedTestList.
type observationRow struct {
	ci.Observation
	contentKey string
	outcomes   packedOutcomes
}

func (row *observationRow) toRecord() record {
	return record{Job: row.Job, Content: row.contentKey, Failures: row.Failures, Findings: row.Findings, Lost: row.Lost}
}

// bodyDecoder decodes and redacts bodies. It is not safe for concurrent use.
type bodyDecoder struct {
	redactor *cachingRedactor
	// selectFailure, if set, discards the failures that it rejects, before they are redacted.
	selectFailure func(*ci.ObservedFailure) bool
	// buffer and failures are reused by each call of decode.
	buffer   []byte
	failures []ci.ObservedFailure
}

func newBodyDecoder(tx transaction) *bodyDecoder {
	return &bodyDecoder{redactor: newCachingRedactor(tx.redactor)}
}

func (d *bodyDecoder) decode(body []byte) (row *observationRow, err error) {
	if d.buffer, err = decompress(body, d.buffer); err != nil {
		return nil, err
	}
	line, outcomes := splitBody(d.buffer)
	r := record{Failures: d.failures[:0]}
	if err := json.Unmarshal(line, &r); err != nil {
		return nil, newCorruptionError("%w", err)
	}
	if d.failures = r.Failures; d.selectFailure != nil {
		r.Failures = slices.DeleteFunc(r.Failures, func(f ci.ObservedFailure) bool { return !d.selectFailure(&f) })
	}
	r.Failures = append([]ci.ObservedFailure(nil), r.Failures...)
	d.redactor.redactRecord(&r)
	return &observationRow{
		Job: r.Job, Failures: r.Failures, Findings: r.Findings, Lost: r.Lost,
		contentKey: r.Content, outcomes: bytes.Clone(outcomes),
	}, nil
}

// decodeBodies decodes bodies in parallel. selectFailure may be nil, and must be safe for concurrent use.
func decodeBodies(tx transaction, bodies [][]byte, selectFailure func(*ci.ObservedFailure) bool) ([]*observationRow, error) {
	const minBodiesPerWorker = 64
	rows := make([]*observationRow, len(bodies))
	workerCount := max(1, min(runtime.GOMAXPROCS(0), len(bodies)/minBodiesPerWorker))
	var group errgroup.Group
	for worker := range workerCount {
		group.Go(func() (err error) {
			decoder := newBodyDecoder(tx)
			decoder.selectFailure = selectFailure
			for i := len(bodies) * worker / workerCount; i < len(bodies)*(worker+1)/workerCount && err == nil; i++ {
				rows[i], err = decoder.decode(bodies[i])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return rows, nil
}
