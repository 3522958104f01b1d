package collect

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"hash/maphash"
	"path"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
)

const (
	// pageSize bounds memory: a decoded pod takes about 50 KB.
	pageSize = 200
	// The delay between attempts doubles from minRetryDelay to maxRetryDelay.
	minRetryDelay = 250 * time.Millisecond
	maxRetryDelay = 2 * time.Second
	// forbiddenRetryDelay is longer, since each denied request is in the audit log.
	forbiddenRetryDelay = 15 * time.Second
)

// watcher records one resource, in one namespace or in all. It lists and then
// watches, which every version of the API server and of etcd supports, and keeps
// no object in memory.
type watcher struct {
	*session
	resource  resource
	namespace string
	file      *appendFile
	// resourceVersion is where the watch resumes. It is empty if a list is needed.
	resourceVersion string
	// writtenVersions maps hashed UIDs to hashed resource versions, so that a
	// repeated list writes only what has changed.
	writtenVersions map[uint64]uint64
	seed            maphash.Seed
}

func (s *session) newWatcher(r resource, namespace string) *watcher {
	return &watcher{session: s, resource: r, namespace: namespace, file: s.files[r], writtenVersions: map[uint64]uint64{}, seed: maphash.MakeSeed()}
}

func (w *watcher) getClient() dynamic.ResourceInterface {
	return w.client.dynamic.Resource(w.resource).Namespace(w.namespace)
}

// start records the resource until ctx ends, and retries after every error.
func (w *watcher) start(ctx context.Context) {
	w.pendingCount.Add(1)
	markListed := sync.OnceFunc(func() { w.pendingCount.Add(-1) })
	startFallback := sync.OnceFunc(func() {
		for _, namespace := range w.getFallbackNamespaces(w.resource) {
			fallback := w.newWatcher(w.resource, namespace)
			fallback.file = w.file
			fallback.start(ctx)
		}
	})
	w.tasks.Go(func() {
		for delay := minRetryDelay; ; delay = min(2*delay, maxRetryDelay) {
			var err error
			if w.resourceVersion == "" {
				err = w.listOnce(ctx)
			}
			if err == nil {
				markListed()
				started := time.Now()
				if err = w.watch(ctx); time.Since(started) > maxRetryDelay {
					delay = minRetryDelay
				}
			}
			if apierrors.IsForbidden(err) {
				if delay = forbiddenRetryDelay; w.namespace == "" {
					startFallback()
				}
			}
			markListed()
			if !sleep(ctx, delay) {
				return
			}
		}
	})
}

// reportResult records the outcome of a request, and returns err.
func (w *watcher) reportResult(ctx context.Context, verb string, err error) error {
	key := path.Join(verb, w.file.name, w.namespace)
	switch {
	case ctx.Err() != nil:
	case err == nil:
		w.connection.reportSuccess()
		w.output.problems.remove(key)
	case isConnectionError(err):
		w.connection.reportError(err)
		if apierrors.IsUnauthorized(err) {
			w.isUnauthorized.Store(true)
		}
	default:
		w.output.problems.set(key, ci.Problem{File: w.file.name, Message: fmt.Sprintf("cannot %s %s: %v", verb, w.resource.GroupResource(), err)})
	}
	return err
}

// listOnce writes the current objects, and records an error as a problem.
func (w *watcher) listOnce(ctx context.Context) (err error) {
	if w.resource.Version == "" {
		if w.resource.Version, err = w.client.discoverVersion(ctx, w.resource); err != nil {
			return w.reportResult(ctx, "list", err)
		}
	}
	for options := (metav1.ListOptions{Limit: pageSize}); ; {
		pageCtx, cancel := context.WithTimeout(ctx, requestTimeout)
		page, err := w.getClient().List(pageCtx, options)
		cancel()
		if w.reportResult(ctx, "list", err) != nil {
			return err
		}
		var lines []byte
		for i := range page.Items {
			lines = w.appendObject(ctx, lines, &page.Items[i], false)
		}
		w.file.writeLines(lines)
		if options.Continue = page.GetContinue(); options.Continue == "" {
			w.resourceVersion = page.GetResourceVersion()
			return nil
		}
	}
}

// watch writes changes until the stream ends.
func (w *watcher) watch(ctx context.Context) error {
	stream, err := w.getClient().Watch(ctx, metav1.ListOptions{ResourceVersion: w.resourceVersion, AllowWatchBookmarks: true})
	if err != nil {
		// After any answer, such as "too old resource version", a list is the safe restart.
		if !isConnectionError(err) {
			w.resourceVersion = ""
		}
		return w.reportResult(ctx, "watch", err)
	}
	defer stream.Stop()
	_ = w.reportResult(ctx, "watch", nil)
	for event := range stream.ResultChan() {
		object, isObject := event.Object.(*unstructured.Unstructured)
		if event.Type == watch.Error || !isObject {
			// A broken connection is an error event too. Resuming after it keeps the
			// objects that were created and deleted in the meantime.
			if err = apierrors.FromObject(event.Object); !apierrors.IsInternalError(err) {
				w.resourceVersion = ""
			}
			return err
		}
		w.resourceVersion = object.GetResourceVersion()
		if event.Type != watch.Bookmark {
			w.file.writeLines(w.appendObject(ctx, nil, object, event.Type == watch.Deleted))
		}
	}
	return nil
}

// appendObject appends one line for a version of an object that is not yet written.
func (w *watcher) appendObject(ctx context.Context, lines []byte, object *unstructured.Unstructured, isDeleted bool) []byte {
	uid, version := maphash.String(w.seed, string(object.GetUID())), maphash.String(w.seed, object.GetResourceVersion())
	switch {
	case isDeleted:
		delete(w.writtenVersions, uid)
		if w.resource.Resource == "events" {
			return lines
		}
		// The server sets this field only if the deletion is not immediate.
		if object.GetDeletionTimestamp() == nil {
			object.SetDeletionTimestamp(new(metav1.NewTime(w.options.Now())))
		}
	case w.writtenVersions[uid] == version:
		return lines
	default:
		w.writtenVersions[uid] = version
	}
	line, err := encodeObject(object, w.output.redactor)
	if err != nil {
		w.output.problems.set("encode "+w.file.name, ci.Problem{File: w.file.name, Message: fmt.Sprintf("%s was not recorded: %v", object.GetName(), err)})
		return lines
	}
	if w.resource.Resource == "pods" && w.resource.Group == "" {
		w.podLogs.observePod(ctx, line, isDeleted)
	}
	return append(append(lines, line...), '\n')
}

// encodeObject returns redacted JSON on one line. It removes from object the
// managed fields, and kubectl's copy of the manifest.
func encodeObject(object *unstructured.Unstructured, redactor *redact.Redactor) ([]byte, error) {
	unstructured.RemoveNestedField(object.Object, "metadata", "managedFields")
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
	encoded, err := json.Marshal(object.Object, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	// Only in the whole text does the redactor see a value beside its name.
	redacted := jsontext.Value(redactor.Text(string(encoded)))
	if bytes.Equal(redacted, encoded) || redacted.IsValid() {
		return redacted, nil
	}
	// A mask spans JSON syntax. Drop the parts that hold configuration, and mask the rest string by string.
	delete(object.Object, "spec")
	delete(object.Object, "data")
	object.SetAnnotations(nil)
	redactor.Value(&object.Object)
	return json.Marshal(object.Object, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}
