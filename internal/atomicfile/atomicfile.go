// Package atomicfile writes files that are either complete or as they were.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write fills a temporary file beside path and renames it into place, making
// directories as needed. A device or a pipe is written directly.
func Write(path string, fill func(io.Writer) error) error {
	err := write(path, fill)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // it would name the temporary file
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, fill func(io.Writer) error) error {
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return into(path, os.O_WRONLY, 0, fill)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), ".flakesift-"+rand.Text())
	defer os.Remove(temporary)
	if err := into(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, fill); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func into(path string, flag int, mode fs.FileMode, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, flag, mode)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(file, 64<<10)
	return cmp.Or(fill(buffer), buffer.Flush(), file.Close())
}
