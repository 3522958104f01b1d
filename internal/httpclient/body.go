package httpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

var errReadTimeout = errors.New("read timeout")

// timeoutBody fails a Read that blocks for longer than timeout. Time between reads is not counted.
type timeoutBody struct {
	io.ReadCloser
	ctx     context.Context
	cancel  context.CancelCauseFunc
	timeout time.Duration
}

func (b *timeoutBody) Read(p []byte) (int, error) {
	timer := time.AfterFunc(b.timeout, func() { b.cancel(errReadTimeout) })
	n, err := b.ReadCloser.Read(p)
	timer.Stop()
	if err != nil && !errors.Is(err, io.EOF) && errors.Is(context.Cause(b.ctx), errReadTimeout) {
		err = fmt.Errorf("%w: no data received for %s", errReadTimeout, b.timeout)
	}
	return n, err
}

func (b *timeoutBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

// resumingBody repeats the request after a broken connection, provided that the ETag is unchanged.
// It discards the first offset bytes instead of sending a Range header, because ranges do not
// count bytes that were decompressed in transit.
type resumingBody struct {
	io.ReadCloser
	transport    *transport
	req          *http.Request
	etag         string
	offset       int64
	attemptCount int
}

func (b *resumingBody) Read(p []byte) (int, error) {
	for {
		n, err := b.ReadCloser.Read(p)
		b.offset += int64(n)
		if err == nil || err == io.EOF || errors.Is(err, errReadTimeout) || !b.resume() {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
	}
}

func (b *resumingBody) resume() bool {
	for b.attemptCount++; b.attemptCount < maxAttempts; b.attemptCount++ {
		resp, err := b.transport.sendWithRetry(b.req)
		if err != nil {
			return false
		}
		if resp.StatusCode != http.StatusOK || resp.Header.Get("ETag") != b.etag {
			resp.Body.Close()
			return false
		}
		if _, err := io.CopyN(io.Discard, resp.Body, b.offset); err == nil {
			b.Close()
			b.ReadCloser = resp.Body
			return true
		}
		resp.Body.Close()
	}
	return false
}
