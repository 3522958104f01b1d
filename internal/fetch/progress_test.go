package fetch

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sirupsen/logrus/hooks/test"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestProgressIsLoggedOnlyAfterTheInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, hook := test.NewNullLogger()
		remote := ci.File{Remote: true, Open: func(context.Context) (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader(strings.Repeat("x", 1000))), nil
		}}
		var p progress
		for file := range p.wrapFiles(slices.Values([]ci.File{remote, remote, remote}), log) {
			r, _ := file.Open(t.Context())
			_, _ = io.Copy(io.Discard, r)
			time.Sleep(progressInterval * 2 / 3)
		}
		if len(hook.Entries) != 1 || hook.LastEntry().Message != "downloading: 2.0 kB so far, file 3" {
			t.Errorf("logged %v", hook.Entries)
		}
	})
}
