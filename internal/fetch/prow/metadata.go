package prow

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"net/http"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch/bucket"
	"github.com/flakesift/flakesift/internal/httpclient"
)

// The files in which Prow describes a build. Only those at its root count: its
// steps write files of the same names among the artifacts.
const (
	startedFile  = "started.json"
	finishedFile = "finished.json"
	prowJobFile  = "prowjob.json"
)

type metadata struct {
	started struct {
		Timestamp int64
		Repos     map[string]string // "main:<base>,<pr>:<head>" by repository
	}
	finished struct {
		Timestamp int64
		Passed    *bool
		Result    string
	}
	prowJob struct {
		Spec struct {
			Type, Job string
			Refs      refs
			ExtraRefs []refs `json:"extra_refs"`
		}
		Status struct {
			State, Description, URL   string
			BuildID                   string `json:"build_id"`
			StartTime, CompletionTime time.Time
		}
	}
	// found is set if any of the files exists.
	found bool
	// problems are the files that exist, or may, and could not be read.
	problems []ci.Problem
	// err is why such a file could not be downloaded.
	err error
}

type refs struct {
	Org, Repo string
	BaseRef   string `json:"base_ref"`
	BaseSHA   string `json:"base_sha"`
	Pulls     []pull
}

type pull struct {
	Number      int
	Author, SHA string
}

func readMetadata(ctx context.Context, store bucket.Bucket, root location) *metadata {
	var m metadata
	files := [...]struct {
		name string
		into any
		data []byte
		err  error
	}{{name: startedFile, into: &m.started}, {name: finishedFile, into: &m.finished}, {name: prowJobFile, into: &m.prowJob}}
	var reading sync.WaitGroup
	for i := range files {
		reading.Go(func() { files[i].data, files[i].err = readObject(ctx, store, root.join(files[i].name)) })
	}
	reading.Wait()
	for _, file := range files {
		err := file.err
		if err == nil {
			m.found, err = true, json.Unmarshal(file.data, file.into, json.MatchCaseInsensitiveNames(true))
		}
		if err != nil && httpclient.Status(err) != http.StatusNotFound {
			m.err = cmp.Or(m.err, file.err)
			m.problems = append(m.problems, ci.Problem{File: file.name, Message: err.Error()})
		}
	}
	return &m
}
