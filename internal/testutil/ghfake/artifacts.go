package ghfake

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
)

// Signature is in the query of every signed URL. It must never be printed.
const Signature = "sig=signed-for-one-minute"

// Artifact is an upload. It records neither its job nor its attempt.
type Artifact struct {
	Name string
	// Files are zipped. Raw, if set, is served as it is instead.
	Files map[string]string
	Raw   []byte
	// Size and Digest are those of the content unless set.
	Size    int64
	Digest  string
	Expired bool
	Created time.Time
	// ID is set by the Hub.
	ID int64

	data []byte
}

// AddArtifact adds an artifact that no log reports.
func (r *Run) AddArtifact(artifact Artifact) *Artifact {
	r.hub.mu.Lock()
	defer r.hub.mu.Unlock()
	return r.addArtifact(artifact)
}

func (r *Run) addArtifact(artifact Artifact) *Artifact {
	artifact.ID, artifact.data = r.hub.nextID(), artifact.Raw
	if artifact.Raw == nil {
		var err error
		if artifact.data, err = buildZip(artifact.Files); err != nil {
			r.hub.t.Error(err)
		}
	}
	artifact.Size = cmp.Or(artifact.Size, int64(len(artifact.data)))
	artifact.Digest = cmp.Or(artifact.Digest, fmt.Sprintf("sha256:%x", sha256.Sum256(artifact.data)))
	if artifact.Created.IsZero() {
		artifact.Created = r.getEndTime(r.Attempt()).Add(-time.Second)
	}
	r.Artifacts = append(r.Artifacts, &artifact)
	return &artifact
}

func buildZip(files map[string]string) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write([]byte(files[name]))
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func (h *Hub) routeArtifacts() {
	const read = "actions: read"
	h.handle("GET", "/actions/artifacts", read, func(call Call) Reply { return listArtifacts(call, h.Runs...) })
	h.handle("GET", "/actions/runs/{run_id}/artifacts", read, h.withRun(func(call Call, run *Run) Reply { return listArtifacts(call, run) }))
	h.handle("GET", "/actions/artifacts/{artifact_id}/{archive_format}", read, func(call Call) Reply {
		switch artifact := h.findArtifact(call.ID("artifact_id")); {
		case artifact == nil:
			return notFound()
		case artifact.Expired:
			return Refuse(http.StatusGone, "Artifact has expired")
		default:
			return h.redirect("artifacts", artifact.ID)
		}
	})
	h.handle("GET", "/actions/jobs/{job_id}/logs", read, h.withJob(func(_ Call, job *Job) Reply {
		if job.LogExpired {
			return Refuse(http.StatusGone, "Server Error")
		}
		return h.redirect("logs", job.ID)
	}))
}

func (h *Hub) findArtifact(id int64) *Artifact {
	for _, run := range h.Runs {
		if artifact := find(run.Artifacts, func(a *Artifact) bool { return a.ID == id }); artifact != nil {
			return artifact
		}
	}
	return nil
}

func (h *Hub) redirect(kind string, id int64) Reply {
	return Reply{Status: http.StatusFound, Header: http.Header{"Location": {fmt.Sprintf("%s/%s/%d?%s", h.blobURL, kind, id, Signature)}}}
}

// getBlob answers on the host that downloads are redirected to.
func (h *Hub) getBlob(call Call) Reply {
	id, _ := strconv.ParseInt(path.Base(call.URL.Path), 10, 64)
	if call.URL.RawQuery != Signature {
		return Reply{Status: http.StatusForbidden, Body: []byte("<Error><Code>AuthenticationFailed</Code></Error>")}
	}
	if artifact := h.findArtifact(id); artifact != nil && strings.HasPrefix(call.URL.Path, "/artifacts/") {
		var first, last int
		if _, err := fmt.Sscanf(call.Header.Get("Range"), "bytes=%d-%d", &first, &last); err != nil {
			return ok(artifact.data)
		}
		if first >= len(artifact.data) {
			return Reply{Status: http.StatusRequestedRangeNotSatisfiable}
		}
		return Reply{Status: http.StatusPartialContent, Body: artifact.data[first:min(last+1, len(artifact.data))]}
	}
	if job := h.findJob(id); job != nil && !job.NoLog && !job.Running && job.Conclusion != "skipped" {
		return ok(job.renderLog())
	}
	return Reply{Status: http.StatusNotFound, Body: []byte("<Error><Code>BlobNotFound</Code></Error>")}
}

func listArtifacts(call Call, runs ...*Run) Reply {
	var artifacts []*github.Artifact
	for _, run := range runs {
		converted := run.toAPI(1)
		origin := &github.ArtifactWorkflowRun{
			ID: converted.ID, RepositoryID: converted.Repository.ID, HeadRepositoryID: converted.HeadRepository.ID, HeadBranch: converted.HeadBranch, HeadSHA: converted.HeadSHA,
		}
		for _, a := range run.Artifacts {
			if matchesFilter(call, "name", a.Name) {
				artifacts = append(artifacts, &github.Artifact{
					ID: &a.ID, Name: &a.Name, SizeInBytes: &a.Size, Expired: &a.Expired, CreatedAt: newTimestamp(a.Created), WorkflowRun: origin, Digest: nilIfEmpty(a.Digest),
				})
			}
		}
	}
	slices.SortFunc(artifacts, func(a, b *github.Artifact) int { return cmp.Compare(b.GetID(), a.GetID()) })
	return Page(call, artifacts, func(total int, page []*github.Artifact) any {
		return github.ArtifactList{TotalCount: new(int64(total)), Artifacts: page}
	})
}
