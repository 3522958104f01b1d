package atomicfile_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/flakesift/flakesift/internal/atomicfile"
)

func TestAFailedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(dir, "report.json")
	write := func(text string, end error) error {
		return atomicfile.Write(path, func(w io.Writer) error {
			if _, err := io.WriteString(w, text); err != nil {
				return err
			}
			return end
		})
	}
	if err := write("old", nil); err != nil {
		t.Fatal(err)
	}
	if err := write(strings.Repeat("half", 1<<16), syscall.ENOSPC); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("error %v", err)
	}
	content, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(dir); string(content) != "old" || len(left) != 1 {
		t.Errorf("the file holds %.20q, and the directory %v", content, left)
	}
}
