package pipeline

import (
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/actions"
	"github.com/flakesift/flakesift/internal/fetch/oci"
	"github.com/flakesift/flakesift/internal/fetch/prow"
	"github.com/flakesift/flakesift/internal/httpclient"
)

// newRouter registers every fetcher. None reads a file or opens a connection until it is used.
func (p *Pipeline) newRouter(cfg config.Fetch, includeGreen bool, budget *httpclient.Budget) *fetch.Router {
	options := fetch.Options{Config: cfg, Getenv: p.Getenv, Log: p.Log, TempDir: p.getTempDir, Green: includeGreen, Budget: budget}
	return &fetch.Router{Options: options, Fetchers: []fetch.Fetcher{
		actions.New(options),
		oci.New(options),
		prow.New(options), // last, because it claims pages by their path on any host
	}}
}
