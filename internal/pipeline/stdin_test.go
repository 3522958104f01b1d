package pipeline

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
)

// idleReader cancels a context on its first Read, and then blocks like a terminal at which nobody types.
type idleReader struct {
	cancel context.CancelFunc
	closed <-chan struct{}
}

func (r idleReader) Read([]byte) (int, error) {
	r.cancel()
	<-r.closed
	return 0, io.EOF
}

func TestClassify_CancellationInterruptsIdleStdin(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p := &Pipeline{Stdin: idleReader{cancel, t.Context().Done()}, Stdout: io.Discard, Stderr: io.Discard,
		Getenv: func(string) string { return "" }, Now: time.Now, Log: logrus.New()}
	var options ClassifyOptions
	options.Source.Refs = []string{"-"}
	if _, err := p.Classify(ctx, options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, expected context.Canceled", err)
	}
}
