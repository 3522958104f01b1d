package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// unpacker visits what one kind of archive or compressed stream contains.
type unpacker func(current layer, stream *bufio.Reader) error

// tarMagicOffset is where a tar header names its format.
const tarMagicOffset = 257

// A bzip2 stream starts with "BZh", a block size, and the magic number of a block or of the end.
const bzip2HeaderSize = 10

const xzMagic = "\xfd7zXZ\x00"

// findUnpacker returns nil for a file that is not an archive.
func (w *walk) findUnpacker(head []byte) unpacker {
	hasPrefix := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case hasPrefix("\x1f\x8b\x08"):
		return w.newDecompressor(openGzip)
	case hasPrefix("\x28\xb5\x2f\xfd"), hasPrefix("\x50\x2a\x4d\x18"): // the second is pzstd's index
		return w.newDecompressor(openZstd)
	case hasPrefix(xzMagic):
		return w.newDecompressor(openXz)
	case hasPrefix("BZh") && len(head) >= bzip2HeaderSize && (string(head[4:bzip2HeaderSize]) == "1AY&SY" || string(head[4:bzip2HeaderSize]) == "\x17rE8P\x90"):
		return w.newDecompressor(openBzip2)
	case hasPrefix(zipEntryMagic), hasPrefix("PK\x05\x06"):
		return w.unzip
	case len(head) > tarMagicOffset+8 && (string(head[tarMagicOffset:][:6]) == "ustar\x00" || string(head[tarMagicOffset:][:8]) == "ustar  \x00"):
		return w.untar
	}
	return nil
}

// getMinArchiveSize returns the length below which a file of this name has lost
// too much to be recognised, or 0 if the name promises no archive or results.
func getMinArchiveSize(name string) int {
	switch inner := strings.TrimSuffix(name, path.Ext(name)); {
	case path.Ext(name) == ".tar":
		return tarMagicOffset + len("ustar  \x00") + 1
	case slices.Contains([]string{".zip", ".tgz"}, path.Ext(name)),
		slices.Contains([]string{".gz", ".zst", ".xz", ".bz2"}, path.Ext(name)) && slices.Contains([]string{".tar", ".xml", ".json"}, path.Ext(inner)):
		return len(xzMagic)
	}
	return 0
}

// maxWindow is the most memory that a stream may ask of its decoder: what
// `zstd --long` and `xz -9` ask.
const maxWindow = 128 << 20

func openGzip(r *bufio.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }

func openBzip2(r *bufio.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }

func openZstd(r *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderLowmem(true))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func openXz(r *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := xz.NewReader(r)
	return io.NopCloser(decoder), err
}

func (w *walk) newDecompressor(open func(*bufio.Reader) (io.ReadCloser, error)) unpacker {
	return func(current layer, stream *bufio.Reader) error {
		decoder, err := open(stream)
		if err != nil {
			return err
		}
		defer decoder.Close()
		prefetched := newPrefetchReader(&meteredReader{w.ctx, decoder, current.usage.addUnpacked})
		defer prefetched.stop()
		current.depth++
		current.file, current.decompressed = nil, true
		w.walkStream(current, prefetched)
		return nil
	}
}

// maxCopiedMemberSize is the largest member of a tar that is copied, so that another
// core can read it while the tar moves on.
const maxCopiedMemberSize = 256 << 10

func (w *walk) untar(current layer, stream *bufio.Reader) error {
	var running sync.WaitGroup
	defer running.Wait()
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// A checksum, or a download's digest, is only verified at the very end.
			_, err = io.Copy(io.Discard, stream)
			return err
		}
		if err != nil {
			return err
		}
		member, err := w.newMember(current, header.Name)
		if err != nil {
			return err
		}
		switch {
		case header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeGNUSparse:
		case isSparse(header):
			w.walkStream(member, &meteredReader{w.ctx, archive, current.usage.addUnpacked})
		case header.Size > maxCopiedMemberSize:
			w.walkStream(member, archive)
		default:
			content := make([]byte, header.Size)
			if n, err := io.ReadFull(archive, content); err != nil {
				w.walkStream(member, io.MultiReader(bytes.NewReader(content[:n]), &stickyErrorReader{err: errTruncated}))
				return err
			}
			w.Pool.RunOrInline(&running, func() { w.walkStream(member, bytes.NewReader(content)) })
		}
	}
}

// isSparse reports whether a member has holes, which make it larger than its archive.
func isSparse(header *tar.Header) bool {
	for key := range header.PAXRecords {
		if strings.HasPrefix(key, "GNU.isSparse.") {
			return true
		}
	}
	return header.Typeflag == tar.TypeGNUSparse
}
