package archive

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

const zipEntryMagic = "PK\x03\x04"

func (w *walk) unzip(current layer, stream *bufio.Reader) error {
	var readErr error
	if current.file == nil {
		// A zip's index is at its end, so a stream has to be kept whole.
		var kept spool
		defer kept.discard()
		current.size, readErr = io.Copy(&kept, stream)
		current.file = kept.reader()
	} else if err := current.usage.addPacked(int(current.size)); err != nil {
		return err
	}
	indexed := &limitedReaderAt{ReaderAt: current.file, remaining: w.Limits.Entries*indexEntrySize + indexSearchSize}
	archive, err := zip.NewReader(indexed, current.size)
	if indexed.remaining < 0 {
		return fmt.Errorf("the zip index is too large for the limit of %s files", humanize.Comma(w.Limits.Entries))
	}
	indexed.unlimited = true
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		w.readLocalHeaders(current, bufio.NewReader(io.NewSectionReader(current.file, 0, current.size)))
		if readErr != nil {
			return readErr
		}
		return fmt.Errorf("the zip index is missing or damaged, so the file may be truncated; the remaining entries were read (%w)", err)
	}
	var running sync.WaitGroup
	defer running.Wait()
	for _, file := range archive.File {
		member, err := w.newMember(current, file.Name)
		if err != nil {
			return err
		}
		if file.Mode().IsRegular() {
			w.Pool.RunOrInline(&running, func() { w.walkZipMember(member, file) })
		}
	}
	return readErr
}

// A zip's index is read into memory, so it may take only a fixed size for each
// file that the budget allows, and what the search for it reads.
const (
	indexEntrySize  = 128
	indexSearchSize = 128 << 10
)

// limitedReaderAt refuses reads past a number of bytes, until unlimited is set.
type limitedReaderAt struct {
	io.ReaderAt
	remaining int64
	unlimited bool
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if !r.unlimited {
		if r.remaining -= int64(len(p)); r.remaining < 0 {
			return 0, io.ErrShortBuffer
		}
	}
	return r.ReaderAt.ReadAt(p, offset)
}

func (w *walk) walkZipMember(member layer, file *zip.File) {
	const encrypted = 1
	if file.Flags&encrypted != 0 {
		w.Fail(member.name, errors.New("the zip entry is encrypted"))
		return
	}
	r, err := file.Open()
	if err != nil {
		w.Fail(member.name, err)
		return
	}
	defer r.Close()
	w.walkStream(member, &meteredReader{w.ctx, r, member.usage.addUnpacked})
}

// readLocalHeaders reads a zip that has no index from the headers before its entries,
// for as long as they can be followed.
func (w *walk) readLocalHeaders(current layer, stream *bufio.Reader) {
	for skipTo(stream, zipEntryMagic) {
		var header struct {
			_                 [8]byte
			Method            uint16
			_                 [8]byte
			Packed            uint32
			_                 [4]byte
			NameLen, ExtraLen uint16
		}
		if binary.Read(stream, binary.LittleEndian, &header) != nil {
			return
		}
		name := make([]byte, int(header.NameLen)+int(header.ExtraLen))
		if _, err := io.ReadFull(stream, name); err != nil {
			return
		}
		member, err := w.newMember(current, string(name[:header.NameLen]))
		if err != nil {
			return
		}
		content := io.LimitReader(stream, int64(header.Packed))
		if header.Method == zip.Deflate {
			content = flate.NewReader(stream)
		}
		content = &meteredReader{w.ctx, content, current.usage.addUnpacked}
		if !strings.HasSuffix(string(name[:header.NameLen]), "/") {
			w.walkStream(member, content)
		}
		if _, err := io.Copy(io.Discard, content); err != nil {
			return
		}
	}
}

// skipTo discards what comes before magic, and reports whether it was found.
func skipTo(stream *bufio.Reader, magic string) bool {
	for {
		next, err := stream.Peek(len(magic))
		if err != nil || string(next) == magic {
			return err == nil
		}
		_, _ = stream.ReadByte() // it was peeked, so it is there
	}
}

// maxSpoolMemory is the size past which a spool moves to a temporary file.
const maxSpoolMemory = 1 << 20

// spool keeps a stream so that it can be read at any offset.
type spool struct {
	memory []byte
	file   *os.File
}

func (s *spool) Write(p []byte) (int, error) {
	if s.file == nil && len(s.memory)+len(p) <= maxSpoolMemory {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		var err error
		if s.file, err = os.CreateTemp("", "flakesift-*.zip"); err != nil {
			return 0, err
		}
		if _, err := s.file.Write(s.memory); err != nil {
			return 0, err
		}
		s.memory = nil
	}
	return s.file.Write(p)
}

func (s *spool) reader() io.ReaderAt {
	if s.file != nil {
		return s.file
	}
	return bytes.NewReader(s.memory)
}

func (s *spool) discard() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
