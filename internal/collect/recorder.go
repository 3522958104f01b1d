package collect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// configPollInterval is how often the kubeconfig is checked for a new cluster.
	configPollInterval = 500 * time.Millisecond
	// settleDuration lets the watches deliver the command's last changes.
	settleDuration = 250 * time.Millisecond
	// drainTimeout bounds the wait for lists and logs after the command has exited.
	// connectTimeout applies instead if the server has never answered.
	drainTimeout   = 5 * time.Second
	connectTimeout = time.Second
	drainInterval  = 20 * time.Millisecond
)

// recorder writes a cluster's objects and container logs to the output directory.
type recorder struct {
	options    *Options
	resources  []resource
	output     *output
	files      map[resource]*appendFile
	connection *connectionMonitor
	// pendingCount is the number of started operations that a shutdown waits for:
	// each resource's first list, and downloads of finished logs.
	pendingCount atomic.Int64
}

func newRecorder(options *Options, resources []resource, output *output) *recorder {
	r := &recorder{options: options, resources: resources, output: output, files: map[resource]*appendFile{},
		connection: &connectionMonitor{output: output, now: options.Now}}
	for _, resource := range resources {
		r.files[resource] = output.newAppendFile(getObjectFileName(resource), &output.objectBudget)
	}
	return r
}

func (r *recorder) close() {
	for _, file := range r.files {
		file.close()
	}
	r.connection.close()
}

// session is the recording of one cluster with one set of credentials.
type session struct {
	*recorder
	client  *client
	podLogs *podLogSaver
	// tasks are all goroutines of the session.
	tasks sync.WaitGroup
	// isUnauthorized is set once the server has rejected the credentials.
	isUnauthorized atomic.Bool
}

func (r *recorder) newSession(isSnapshot bool) (*session, error) {
	config, namespace, err := loadConfig(r.options)
	if err != nil {
		return nil, err
	}
	client, err := newClient(config, namespace)
	if err != nil {
		return nil, err
	}
	s := &session{recorder: r, client: client}
	s.podLogs = newPodLogSaver(s, isSnapshot)
	return s, nil
}

// takeSnapshot lists every resource once, and saves the selected logs.
func (r *recorder) takeSnapshot(ctx context.Context) {
	defer r.close()
	s, err := r.newSession(true)
	if err != nil {
		r.connection.reportError(err)
		return
	}
	for _, resource := range r.resources {
		s.tasks.Go(func() {
			if err := s.newWatcher(resource, "").listOnce(ctx); apierrors.IsForbidden(err) {
				for _, namespace := range s.getFallbackNamespaces(resource) {
					_ = s.newWatcher(resource, namespace).listOnce(ctx) // recorded as a problem
				}
			}
		})
	}
	s.tasks.Wait()
}

// getFallbackNamespaces returns where to read a resource that may not be read cluster-wide.
func (s *session) getFallbackNamespaces(r resource) []string {
	if r.Resource == "nodes" {
		return nil
	}
	namespaces := slices.DeleteFunc(slices.Clone(s.options.Namespaces), func(pattern string) bool { return strings.ContainsAny(pattern, `*?[\`) })
	namespaces = append(namespaces, s.client.defaultNamespace)
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// start records in the background until stop is called.
func (r *recorder) start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	r.pendingCount.Add(1)
	go func() {
		defer close(done)
		r.superviseSessions(ctx, sync.OnceFunc(func() { r.pendingCount.Add(-1) }))
	}()
	return func() {
		r.drain()
		cancel()
		// A credential plugin that hangs does not observe ctx.
		select {
		case <-done:
		case <-time.After(connectTimeout):
		}
		r.close()
	}
}

func (r *recorder) drain() {
	if r.connection.hasConnected() {
		time.Sleep(settleDuration)
	}
	for started := time.Now(); r.pendingCount.Load() > 0; time.Sleep(drainInterval) {
		if waited := time.Since(started); waited > connectTimeout && !r.connection.hasConnected() {
			r.connection.reportError(errors.New("the API server did not answer before the command exited"))
			return
		} else if waited > drainTimeout {
			r.output.problems.set("drain", ci.Problem{File: clusterDir, Message: fmt.Sprintf("some lists or logs were not complete %s after the command exited", drainTimeout)})
			return
		}
	}
}

// superviseSessions starts a session whenever the kubeconfig names a new cluster,
// as it does when the command creates one. It calls onAttempt after each attempt.
func (r *recorder) superviseSessions(ctx context.Context, onAttempt func()) {
	for ctx.Err() == nil {
		s, err := r.newSession(false)
		if err != nil {
			r.connection.reportError(err)
			onAttempt()
			sleep(ctx, configPollInterval)
			continue
		}
		sessionCtx, cancel := context.WithCancel(ctx)
		for _, resource := range r.resources {
			s.newWatcher(resource, "").start(sessionCtx)
		}
		onAttempt()
		// Tests may log in as other users, so working credentials are kept.
		for sleep(ctx, configPollInterval) && !s.isUnauthorized.Load() {
			if config, _, err := loadConfig(r.options); err == nil && !s.client.hasServer(config) {
				r.connection.reset()
				break
			}
		}
		cancel()
		s.tasks.Wait()
		if s.isUnauthorized.Load() {
			sleep(ctx, maxRetryDelay)
		}
	}
}
