package collect

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// crashTailLines is how much is saved of a container outside the named namespaces.
	crashTailLines = 2000
	// maxDownloads and maxFollowers limit the concurrent requests for finished and for running containers.
	maxDownloads = 8
	maxFollowers = 200
	// maxDownloadAttempts limits retries without progress.
	maxDownloadAttempts = 5
)

// podStatus is the part of a pod that decides which logs are saved.
type podStatus struct {
	Metadata struct {
		Namespace         string `json:"namespace"`
		Name              string `json:"name"`
		UID               string `json:"uid"`
		DeletionTimestamp string `json:"deletionTimestamp"`
	} `json:"metadata"`
	Status struct {
		InitContainers []containerStatus `json:"initContainerStatuses"`
		Containers     []containerStatus `json:"containerStatuses"`
	} `json:"status"`
}

type containerStatus struct {
	Name         string         `json:"name"`
	RestartCount int            `json:"restartCount"`
	State        containerState `json:"state"`
	LastState    containerState `json:"lastState"`
}

type containerState struct {
	Running    *struct{} `json:"running"`
	Terminated *struct {
		ExitCode int `json:"exitCode"`
	} `json:"terminated"`
}

// logRequest identifies the log of one run of a container, and how to get it.
type logRequest struct {
	namespace, pod, container string
	// run is the container's restart count during that run.
	run                           int
	isPrevious, isFollow, isWhole bool
}

// getFileName returns a name from which the log reader derives the pod.
func (r logRequest) getFileName() string {
	return path.Join(podLogDir, url.PathEscape(fmt.Sprintf("%s_%s_%s_%d.log", r.namespace, r.pod, r.container, r.run)))
}

// podLogSaver saves the logs of containers that crash or restart, and of all
// containers in the named namespaces. It is safe for concurrent use.
type podLogSaver struct {
	session              *session
	isSnapshot           bool
	downloads, followers chan struct{}

	mu sync.Mutex
	// requested holds the file names of the logs already requested, by pod UID.
	requested map[string][]string
}

func newPodLogSaver(s *session, isSnapshot bool) *podLogSaver {
	return &podLogSaver{session: s, isSnapshot: isSnapshot, requested: map[string][]string{},
		downloads: make(chan struct{}, maxDownloads), followers: make(chan struct{}, maxFollowers)}
}

// observePod starts saving the logs that a new version of a pod calls for.
func (p *podLogSaver) observePod(ctx context.Context, encodedPod []byte, isDeleted bool) {
	var pod podStatus
	if json.Unmarshal(encodedPod, &pod) != nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	uid := pod.Metadata.UID
	if isDeleted {
		delete(p.requested, uid)
		return
	}
	for _, request := range p.selectLogs(&pod) {
		if name := request.getFileName(); !slices.Contains(p.requested[uid], name) && p.startSaving(ctx, request) {
			p.requested[uid] = append(p.requested[uid], name)
		}
	}
}

func (p *podLogSaver) selectLogs(pod *podStatus) []logRequest {
	isNamed := slices.ContainsFunc(p.session.options.Namespaces, func(pattern string) bool {
		matched, _ := path.Match(pattern, pod.Metadata.Namespace) // validated at start
		return matched
	})
	var requests []logRequest
	for _, c := range slices.Concat(pod.Status.InitContainers, pod.Status.Containers) {
		current := logRequest{namespace: pod.Metadata.Namespace, pod: pod.Metadata.Name, container: c.Name, run: c.RestartCount, isWhole: isNamed}
		isRunning, exit := c.State.Running != nil, c.State.Terminated
		if c.LastState.Terminated != nil {
			previous := current
			// While a container waits to be restarted, its count is still that of the last run.
			if previous.isPrevious = true; isRunning || exit != nil {
				previous.run--
			}
			requests = append(requests, previous)
		}
		// A container that is stopped with its pod exits with 137 or 143, and has not crashed.
		hasCrashed := exit != nil && exit.ExitCode != 0 && pod.Metadata.DeletionTimestamp == ""
		if hasCrashed || isNamed && (isRunning || exit != nil) {
			current.isFollow = isRunning && !p.isSnapshot
			requests = append(requests, current)
		}
	}
	return requests
}

// startSaving returns false if there is no capacity to follow another log.
func (p *podLogSaver) startSaving(ctx context.Context, request logRequest) bool {
	s := p.session
	if !request.isFollow {
		s.pendingCount.Add(1)
		s.tasks.Go(func() {
			defer s.pendingCount.Add(-1)
			p.downloads <- struct{}{}
			defer func() { <-p.downloads }()
			p.saveLog(ctx, request)
		})
		return true
	}
	select {
	case p.followers <- struct{}{}:
		s.tasks.Go(func() {
			defer func() { <-p.followers }()
			p.saveLog(ctx, request)
		})
		return true
	default:
		s.output.problems.set("followers", ci.Problem{File: podLogDir, Message: fmt.Sprintf("--namespace selects more than the limit of %d running containers; some logs were not followed", maxFollowers)})
		return false
	}
}

// saveLog downloads a log, and resumes after its last line if the stream breaks.
func (p *podLogSaver) saveLog(ctx context.Context, request logRequest) {
	output := p.session.output
	file := output.newAppendFile(request.getFileName(), &output.podLogBudget)
	defer file.close()
	var resumeAfter, lastTime time.Time
	redactor := output.redactor.NewStream()
	appendLine := func(buffer []byte, line string, _ time.Time) []byte {
		prefix, text, _ := strings.Cut(line, " ")
		at, err := time.Parse(time.RFC3339Nano, prefix)
		if err != nil {
			return append(append(buffer, redactor.Text(line)...), '\n')
		}
		if !at.After(resumeAfter) {
			return buffer
		}
		lastTime = at
		return appendLogLine(buffer, at, redactor.Text(text))
	}
	for attempt := 1; ctx.Err() == nil; attempt++ {
		writer := &lineWriter{file: file, now: p.session.options.Now, appendLine: appendLine}
		err := p.download(ctx, request, resumeAfter, writer)
		if err == nil || ctx.Err() != nil {
			writer.flush()
			return
		}
		// A follower outlasts an outage of the API server.
		if lastTime.After(resumeAfter) || request.isFollow && isConnectionError(err) {
			attempt = 0
		}
		if attempt == maxDownloadAttempts || apierrors.IsNotFound(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
			output.problems.set("logs "+string(apierrors.ReasonForError(err)), ci.Problem{File: file.name, Message: "cannot read this log, and possibly others: " + err.Error()})
			return
		}
		resumeAfter = lastTime
		sleep(ctx, minRetryDelay)
	}
}

func (p *podLogSaver) download(ctx context.Context, request logRequest, since time.Time, w io.Writer) error {
	call := p.session.client.rest.Get().AbsPath("api", "v1").Namespace(request.namespace).Resource("pods").Name(request.pod).SubResource("log").
		Param("container", request.container).Param("timestamps", "true").
		Param("previous", strconv.FormatBool(request.isPrevious)).Param("follow", strconv.FormatBool(request.isFollow))
	if !since.IsZero() {
		call.Param("sinceTime", formatTime(since))
	} else if !request.isWhole {
		call.Param("tailLines", strconv.Itoa(crashTailLines))
	}
	if !request.isFollow {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, requestTimeout)
		defer cancel()
	}
	body, err := call.Stream(ctx)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(w, body)
	return err
}
