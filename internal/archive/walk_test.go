package archive_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compress(content string, wrap func(io.Writer) io.WriteCloser) string {
	var out strings.Builder
	w := wrap(&out)
	must(io.WriteString(w, content))
	must(0, w.Close())
	return out.String()
}

func gzipText(content string) string {
	return compress(content, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func zstdText(content string) string {
	return compress(content, func(w io.Writer) io.WriteCloser {
		return must(zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest)))
	})
}

func xzText(content string) string {
	return compress(content, func(w io.Writer) io.WriteCloser { return must(xz.WriterConfig{DictCap: 4096}.NewWriter(w)) })
}

// tarFiles and zipFiles take names and contents in turn.
func tarFiles(files ...string) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		must(0, w.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))}))
		must(io.WriteString(w, file[1]))
	}
	must(0, w.Close())
	return out.String()
}

func zipFiles(files ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		must(io.WriteString(must(w.Create(file[0])), file[1]))
	}
	must(0, w.Close())
	return out.String()
}

// generateRandomText returns text that hardly compresses.
func generateRandomText(size int) string {
	random := rand.New(rand.NewPCG(1, 2))
	text := make([]byte, size)
	for i := range text {
		text[i] = byte('!' + random.IntN(90))
	}
	return string(text)
}

type walkResult struct{ files, failures map[string]string }

func walkReader(limits archive.Limits, name string, r io.Reader) walkResult {
	var mu sync.Mutex
	actual := walkResult{map[string]string{}, map[string]string{}}
	fail := func(name string, err error) {
		mu.Lock()
		defer mu.Unlock()
		actual.failures[name] = err.Error()
	}
	file := ci.File{Name: name, Open: func(context.Context) (io.ReadCloser, error) { return io.NopCloser(r), nil }}
	archive.Walker{Limits: limits, Pool: archive.NewPool(3), Fail: fail, Visit: func(e archive.Entry) {
		content, err := io.ReadAll(e)
		if err != nil {
			fail(e.Name, err)
		}
		mu.Lock()
		defer mu.Unlock()
		actual.files[e.Name] = string(content)
	}}.Walk(context.Background(), slices.Values([]ci.File{file}))
	return actual
}

func walk(name, content string) walkResult {
	return walkReader(archive.DefaultLimits(), name, strings.NewReader(content))
}

func TestWalkUnpacksAnyNesting(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		expected := generateRandomText(rapid.SampledFrom([]int{0, 1, 700, 5000}).Draw(t, "size"))
		name, content := "f", expected
		for _, layer := range rapid.SliceOfN(rapid.IntRange(0, 4), 0, 4).Draw(t, "layers") {
			if layer < 3 {
				content = []func(string) string{gzipText, zstdText, xzText}[layer](content)
			} else {
				content, name = []func(...string) string{tarFiles, zipFiles}[layer-3]("f", content), "f/"+name
			}
		}
		if diff := cmp.Diff(walkResult{map[string]string{name: expected}, map[string]string{}}, walk("f", content), cmp.AllowUnexported(walkResult{})); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestWalkUnpacksBzip2(t *testing.T) {
	// The standard library has no bzip2 encoder.
	const compressed = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x53\x1c\xdb\xbd\x00\x00\x00\x81\x80\x02\x08\x44\x00\x20\x00\x21\x9a\x68\x33\x4d\x07\x3c\x5d\xc9\x14\xe1\x42\x41\x4c\x73\x6e\xf4"
	if actual := walk("a.log.bz2", compressed); actual.files["a.log.bz2"] != "kept" || len(actual.failures) > 0 {
		t.Errorf("walk = %v, expected the content %q", actual, "kept")
	}
}

func TestWalkCleansMemberNames(t *testing.T) {
	actual := walk("a.txt", tarFiles("../../up", "1", "/root", "2", `dir\file`, "3", "./dot", "4"))
	expected := map[string]string{"a.txt/up": "1", "a.txt/root": "2", "a.txt/dir/file": "3", "a.txt/dot": "4"}
	if diff := cmp.Diff(expected, actual.files); diff != "" {
		t.Error(diff)
	}
}

func TestWalkReadsStartOfTruncatedArchive(t *testing.T) {
	for name, whole := range map[string]string{
		"tar":    tarFiles("first", "kept", "second", generateRandomText(600_000)),
		"tar.gz": gzipText(tarFiles("first", "kept", "second", generateRandomText(100_000))),
		"zip":    zipFiles("first", "kept", "second", generateRandomText(100_000)),
	} {
		t.Run(name, func(t *testing.T) {
			actual := walk(name, whole[:len(whole)/2])
			if actual.files[name+"/first"] != "kept" || len(actual.files[name+"/second"]) < 20_000 || actual.failures[name] == "" {
				t.Errorf("%s: first = %q, %d bytes of second, failures %v", name, actual.files[name+"/first"], len(actual.files[name+"/second"]), actual.failures)
			}
		})
	}
}

func TestWalkReportsEveryTruncation(t *testing.T) {
	for name, whole := range map[string]string{"a.tar.gz": gzipText(tarFiles("f", "x")), "a.zip": zipFiles("f", "x"),
		"a.xml.zst": zstdText("<x/>"), "a.tar": tarFiles("f", generateRandomText(700))[:1200]} {
		t.Run(name, func(t *testing.T) {
			for length := range len(whole) {
				if len(walk(name, whole[:length]).failures) == 0 {
					t.Errorf("%s: no failure for its first %d bytes", name, length)
				}
			}
		})
	}
}

func TestWalkReportsErrorAfterLastMember(t *testing.T) {
	r := io.MultiReader(strings.NewReader(gzipText(tarFiles("a", "1"))), iotest.ErrReader(errors.New("wrong digest")))
	if actual := walkReader(archive.DefaultLimits(), "layer", r); actual.failures["layer"] != "wrong digest" || actual.files["layer/a"] != "1" {
		t.Errorf("actual %v", actual)
	}
}

func TestWalkRemovesTemporaryFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	content := generateRandomText(2 << 20)
	if actual := walk("z", zipFiles("big", content)); actual.files["z/big"] != content {
		t.Errorf("read %d bytes, failures %v", len(actual.files["z/big"]), actual.failures)
	}
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestWalkEnforcesLimits(t *testing.T) {
	limits := archive.Limits{Bytes: 4 << 20, Entries: 5, Depth: 3, Ratio: 20, Grace: 1 << 20}
	var many []string
	for i := range 4000 {
		many = append(many, fmt.Sprint(i), "x")
	}
	for expected, content := range map[string]string{
		"depth exceeds the limit of 3":  zipFiles("a", zipFiles("b", zipFiles("c", zipFiles("d", "x")))),
		"count exceeds the limit of 5":  tarFiles(many[:20]...),
		"limit of 5 files]":             zipFiles(many...),
		"ratio exceeds the limit of 20": gzipText(strings.Repeat("a\n", 1<<20)),
		"limit of 4.0 MiB":              generateRandomText(5 << 20),
		"no error":                      gzipText(strings.Repeat("a\n", 1<<18)),
	} {
		t.Run(expected, func(t *testing.T) {
			failures := walkReader(limits, "f", strings.NewReader(content)).failures
			if limitErr := strings.Contains(fmt.Sprint(failures), expected); limitErr != strings.Contains(expected, "limit") || limitErr != (len(failures) > 0) {
				t.Errorf("%s: failures %v", expected, failures)
			}
		})
	}
}

func TestDecodeAndIsBinary(t *testing.T) {
	for content, expected := range map[string]string{
		"\ufeffé":                      "é",
		"\xff\xfea\x00\xe9\x00":        "aé",
		"\xe9 is kept":                 "\xe9 is kept",
		"a stray \x00 and \x1b[1m":     "a stray \x00 and \x1b[1m",
		strings.Repeat("\x7f\x01", 99): "binary",
		strings.Repeat("\x00", 99):     "binary",
	} {
		t.Run(expected, func(t *testing.T) {
			entry := archive.Entry{Head: []byte(content), Reader: strings.NewReader(content)}.Decode()
			actual := "binary"
			if !entry.IsBinary() {
				actual = string(must(io.ReadAll(entry)))
			}
			if actual != expected {
				t.Errorf("%q gives %q, expected %q", content, actual, expected)
			}
		})
	}
}

func FuzzWalk(f *testing.F) {
	for _, seed := range []string{gzipText(tarFiles("a", "1")), zipFiles("a", zstdText("2")), xzText("3"), zipFiles("a", "4")[:50]} {
		f.Add([]byte(seed))
	}
	limits := archive.Limits{Bytes: 1 << 20, Entries: 100, Depth: 4, Ratio: 50, Grace: 1 << 16}
	f.Fuzz(func(t *testing.T, content []byte) {
		for name := range walkReader(limits, "top", bytes.NewReader(content)).files {
			if name != "top" && !strings.HasPrefix(name, "top/") || slices.Contains(strings.Split(name, "/"), "..") {
				t.Errorf("%q is outside its archive", name)
			}
		}
	})
}
