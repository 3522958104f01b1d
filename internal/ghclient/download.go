package ghclient

import (
	"context"
	"fmt"
	"io"
	"net/http"
)

const (
	// rangeBlockBytes is the minimum size of a range request.
	rangeBlockBytes = 64 << 10
	// maxRangeRequests bounds the latency of one RangeReader.
	maxRangeRequests = 32
)

// Download opens a log or an artifact, which the API serves by a redirect to a
// signed URL. go-github's own methods for this bypass its error handling.
func (c *Client) Download(ctx context.Context, path string) (io.ReadCloser, error) {
	req, err := c.NewRequest(ctx, http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	resp, err := c.BareDo(req)
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

// RangeReader reads small parts of a download with HTTP range requests. Only the
// first is an API request: the others reuse the signed URL, which is valid for one
// minute. It is not safe for concurrent use.
type RangeReader struct {
	client       *Client
	request      *http.Request
	requestCount int
	blockOffset  int64
	block        []byte
}

// NewRangeReader returns a reader of the download at path. It makes no request.
func (c *Client) NewRangeReader(ctx context.Context, path string) (*RangeReader, error) {
	request, err := c.NewRequest(ctx, http.MethodGet, path, nil)
	return &RangeReader{client: c, request: request}, err
}

// ReadAt implements io.ReaderAt.
func (r *RangeReader) ReadAt(p []byte, offset int64) (int, error) {
	if offset < r.blockOffset || offset+int64(len(p)) > r.blockOffset+int64(len(r.block)) {
		if err := r.loadBlock(offset, int64(max(len(p), rangeBlockBytes))); err != nil {
			return 0, err
		}
	}
	if n := copy(p, r.block[offset-r.blockOffset:]); n < len(p) {
		return n, io.EOF
	}
	return len(p), nil
}

func (r *RangeReader) loadBlock(offset, length int64) error {
	if r.requestCount++; r.requestCount > maxRangeRequests {
		return fmt.Errorf("range request count exceeds the limit of %d", maxRangeRequests)
	}
	request := r.request.Clone(r.request.Context())
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, offset+length-1))
	resp, err := r.client.BareDo(request)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusPartialContent {
		return fmt.Errorf("the status of a range request is %d, expected %d", resp.StatusCode, http.StatusPartialContent)
	}
	r.request, r.blockOffset = resp.Request, offset
	r.block, err = io.ReadAll(io.LimitReader(resp.Body, length))
	return err
}
