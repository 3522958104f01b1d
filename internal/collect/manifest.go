package collect

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/atomicfile"
	"github.com/flakesift/flakesift/internal/ci"
)

// manifestReserve is the padding of the initial manifest. It holds the final
// manifest's problems if the disk has filled up in between.
const manifestReserve = 32 << 10

// readPreviousManifest returns the facts that an earlier run left in dir, if any.
func readPreviousManifest(dir string) ci.Job {
	file, err := os.Open(filepath.Join(dir, ci.ManifestName))
	if err != nil {
		return ci.Job{}
	}
	defer file.Close()
	job, _ := ci.ReadManifest(file)
	return job
}

// writeInitialManifest writes the manifest that remains if the process is killed.
func (o *output) writeInitialManifest(job ci.Job) {
	job.Finished = time.Time{}
	if !job.Conclusion.IsFailure() {
		job.Conclusion = ""
	}
	job.Problems = append(slices.Clone(job.Problems), ci.Problem{File: jobLogName, Lost: true,
		Message: "flakesift collect was killed before the command exited, or is still running"})
	o.writeManifest(job, manifestReserve)
}

func (o *output) writeFinalManifest(job ci.Job) {
	job.Problems = slices.Concat(job.Problems, o.problems.list())
	o.writeManifest(job, 0)
}

func (o *output) writeManifest(job ci.Job, padding int) {
	if o.root == nil {
		return
	}
	data, err := json.Marshal(job, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		data = append(data, strings.Repeat(" ", padding)+"\n"...)
		err = atomicfile.Write(filepath.Join(o.dir, ci.ManifestName), func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	}
	if err != nil && o.overwriteManifest(data) != nil {
		o.problems.set("manifest", ci.Problem{File: ci.ManifestName, Message: err.Error()})
		return
	}
	o.problems.remove("manifest")
}

// overwriteManifest reuses the blocks of the existing manifest, which works on a full disk.
func (o *output) overwriteManifest(data []byte) error {
	file, err := o.root.OpenFile(ci.ManifestName, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Truncate(int64(len(data))), file.Close())
}
