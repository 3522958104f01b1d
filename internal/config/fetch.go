package config

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// defaultMaxArtifactMB is well above a compressed cluster dump and below most container images.
const defaultMaxArtifactMB = 500

//go:embed default_hosts.txt
var defaultHosts string

// DefaultHosts returns the value of Fetch.Hosts when it is unset. These buckets are
// public, so no credentials are at risk, and only their own CI system writes to them.
func DefaultHosts() []string { return strings.Fields(defaultHosts) }

// Fetch says which artifacts are downloaded, and from where.
type Fetch struct {
	// Hosts is the allowlist for URLs found in a PR or an artifact: a bucket as "gs://name" or
	// "s3://name", or a host, each with an optional path. Nil means DefaultHosts.
	Hosts []string `json:"hosts"`
	// Include and Exclude are globs on artifact names. Include outranks Exclude,
	// the size limit and the built-in exclusions.
	Include []string `json:"include"`
	Exclude []string `json:"exclude"`
	// MaxArtifactMB is the size above which an artifact is skipped.
	MaxArtifactMB int64 `json:"max_artifact_mb"`
}

// Validate rejects malformed globs and a negative size limit.
func (f Fetch) Validate() error {
	for _, glob := range slices.Concat(f.Include, f.Exclude) {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("the artifact glob %q is malformed", glob)
		}
	}
	if f.MaxArtifactMB < 0 {
		return fmt.Errorf("fetch.max_artifact_mb is %d, expected a positive number", f.MaxArtifactMB)
	}
	return nil
}

// Allows reports whether a link may be followed to a location, such as
// "gs://bucket/logs/e2e/7" or "oci://registry.example/team/artifacts".
func (f Fetch) Allows(location string) bool {
	hosts := f.Hosts
	if hosts == nil {
		hosts = DefaultHosts()
	}
	scheme, bare, _ := strings.Cut(location, "://")
	// Anyone can name a bucket after a host, so a bucket matches only together with its scheme.
	bucket := scheme == "gs" || scheme == "s3"
	return !slices.Contains(strings.Split(bare, "/"), "..") && slices.ContainsFunc(hosts, func(host string) bool {
		host = strings.TrimSuffix(host, "/") + "/"
		return strings.HasPrefix(location+"/", host) || !bucket && strings.HasPrefix(bare+"/", host)
	})
}

// MaxBytes is the size limit of one artifact.
func (f Fetch) MaxBytes() int64 { return cmp.Or(f.MaxArtifactMB, defaultMaxArtifactMB) * 1e6 }

// Includes reports whether name matches a glob of Include.
func (f Fetch) Includes(name string) bool { return matchArtifact(f.Include, name) }

// Skip returns the reason to skip an artifact, or "" to download it. builtin is the fetcher's own
// reason to skip it, or "".
func (f Fetch) Skip(name string, size int64, builtin string) string {
	switch {
	case f.Includes(name):
		return ""
	case matchArtifact(f.Exclude, name):
		return "excluded by name"
	case builtin != "":
		return builtin
	case size > f.MaxBytes():
		return fmt.Sprintf("larger than the limit of %d MB", f.MaxBytes()/1e6)
	}
	return ""
}

// matchArtifact matches a glob with no slash against the last element of the name.
func matchArtifact(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		if !strings.Contains(glob, "/") {
			return doublestar.MatchUnvalidated(glob, name[strings.LastIndex(name, "/")+1:])
		}
		return doublestar.MatchUnvalidated(glob, name)
	})
}
