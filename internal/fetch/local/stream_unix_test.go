//go:build unix

package local_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/flakesift/flakesift/internal/fetch/local"
)

func TestFindSourcesReadNamedPipe(t *testing.T) {
	for name, test := range map[string]struct {
		hasWriter, closesWriter bool
		expectedErr             error
	}{
		"complete":                   {hasWriter: true, closesWriter: true},
		"cancelled with idle writer": {hasWriter: true, expectedErr: context.Canceled},
		"cancelled without writer":   {expectedErr: context.Canceled},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "job.log")
			if err := syscall.Mkfifo(path, 0o600); err != nil {
				t.Fatal(err)
			}
			sources, err := local.FindSources([]string{path}, nil)
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			reader, err := slices.Collect(sources[0].Files)[0].Open(ctx)
			if err != nil {
				t.Fatal(err)
			}
			defer reader.Close()
			if test.hasWriter {
				writer, err := os.OpenFile(path, os.O_WRONLY, 0)
				if err != nil {
					t.Fatal(err)
				}
				defer writer.Close()
				if _, err := writer.WriteString("text"); err != nil {
					t.Fatal(err)
				}
				if test.closesWriter {
					writer.Close()
				}
			}
			if !test.closesWriter {
				cancel()
			}
			text, err := io.ReadAll(reader)
			if !errors.Is(err, test.expectedErr) || err == nil && string(text) != "text" {
				t.Errorf("read %q with the error %v, expected the error %v", text, err, test.expectedErr)
			}
		})
	}
}
