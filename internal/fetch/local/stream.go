package local

import (
	"context"
	"io"
	"io/fs"
	"os"
)

// Open opens a file, or stdin if name is Stdin. Cancelling ctx interrupts a
// read of standard input or of a pipe, and the wait for a named pipe's writer.
func Open(ctx context.Context, name string, stdin io.Reader) (io.ReadCloser, error) {
	switch {
	case name == Stdin:
		return openStream(ctx, func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil }), nil
	case IsStream(name):
		return openStream(ctx, func() (io.ReadCloser, error) { return os.Open(name) }), nil
	}
	return os.Open(name)
}

// IsStream reports whether name is standard input, a pipe or a device, which can be read only once.
func IsStream(name string) bool {
	if name == Stdin {
		return true
	}
	info, err := os.Stat(name)
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0
}

// openStream opens and reads a stream in a goroutine, because neither call can
// be interrupted. After cancellation that goroutine may stay blocked.
func openStream(ctx context.Context, open func() (io.ReadCloser, error)) io.ReadCloser {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		stream, err := open()
		if err == nil {
			defer stream.Close()
			_, err = io.Copy(writer, stream)
		}
		writer.CloseWithError(err)
	}()
	return reader
}
