package prow

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// location is an object or directory of a bucket. Its path has no slash at either end.
type location struct{ scheme, bucket, path string }

func (l location) String() string {
	return strings.TrimSuffix(l.scheme+"://"+l.bucket+"/"+l.path, "/")
}

func (l location) join(name string) location {
	l.path = strings.TrimPrefix(path.Join("/", l.path, name), "/")
	return l
}

func (l location) sameBucket(other location) bool {
	return l.scheme == other.scheme && l.bucket == other.bucket
}

// prefix is what the names of the objects below a directory start with.
func (l location) prefix() string { return strings.TrimPrefix(l.path+"/", "/") }

// viewers are the paths under which web pages show a bucket. An empty host is any.
var viewers = []struct{ host, prefix, scheme string }{
	{"storage.googleapis.com", "/", "gs"},
	{"storage.cloud.google.com", "/", "gs"},
	{"console.cloud.google.com", "/storage/browser/", "gs"},
	{"", "/view/gs/", "gs"}, // Deck
	{"", "/view/gcs/", "gs"},
	{"", "/view/s3/", "s3"},
	{"", "/job-history/gs/", "gs"},
	{"", "/job-history/s3/", "s3"},
	{"", "/gcs/", "gs"}, // gcsweb
	{"", "/s3/", "s3"},
}

// parseLocation returns the bucket location that a URL shows. A web page's own host is never
// contacted.
func parseLocation(ref string) (location, bool) {
	scheme, rest, _ := strings.Cut(ref, "://")
	if scheme == "http" || scheme == "https" {
		scheme, rest = parseViewerURL(ref)
	}
	name, object, _ := strings.Cut(rest, "/")
	if scheme != "gs" && scheme != "s3" || !isValidBucketName(name) {
		return location{}, false
	}
	return location{scheme: scheme, bucket: name}.join(object), true
}

func parseViewerURL(ref string) (scheme, rest string) {
	page, err := url.Parse(ref)
	if err != nil {
		return "", ""
	}
	for _, viewer := range viewers {
		if rest, ok := strings.CutPrefix(page.Path, viewer.prefix); ok && (viewer.host == "" || viewer.host == page.Host) {
			return viewer.scheme, rest
		}
	}
	return "", ""
}

func isValidBucketName(name string) bool {
	return strings.Trim(name, ".") != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

// layout is a location interpreted by Prow's directory scheme.
type layout struct {
	// builds is the directory that holds the job's builds, or with indexed, pointers to them.
	builds  location
	indexed bool
	// history is the index of a presubmit's builds on all PRs, or else builds.
	history location
	job     string
	// build is empty when the location is the job's directory.
	build string
	// pull is set for the build of one PR or a batch.
	pull bool
	pr   int
}

// root is the directory of a build that is not indexed.
func (l layout) root() location { return l.builds.join(l.build) }

// parseLayout recognises these, below any prefix, and whatever lies inside a build:
//
//	logs/JOB/BUILD
//	pr-logs/pull/[ORG_REPO/]PR/JOB/BUILD
//	pr-logs/pull/batch/JOB/BUILD
//	pr-logs/directory/JOB/BUILD.txt
func parseLayout(target location) (layout, bool) {
	parts := strings.Split(target.path, "/")
	top := slices.IndexFunc(parts, func(part string) bool { return part == "logs" || part == "pr-logs" })
	if top < 0 || top+1 == len(parts) {
		return layout{}, false
	}
	var l layout
	job := top + 1
	if parts[top] == "pr-logs" {
		switch below := parts[top+1:]; below[0] {
		case "directory":
			job, l.indexed = top+2, true
		case "pull":
			number := slices.IndexFunc(below, func(part string) bool { return part == "batch" || isNumber(part) })
			if number < 0 {
				return layout{}, false
			}
			job, l.pull = top+number+2, true
			l.pr, _ = strconv.Atoi(below[number])
		default:
			return layout{}, false
		}
	}
	if job >= len(parts) {
		return layout{}, false
	}
	bucket := location{scheme: target.scheme, bucket: target.bucket}
	l.job, l.builds = parts[job], bucket.join(path.Join(parts[:job+1]...))
	if l.history = l.builds; l.pr != 0 {
		l.history = bucket.join(path.Join(path.Join(parts[:top+1]...), "directory", l.job))
	}
	if job+1 < len(parts) && parts[job+1] != latestBuild {
		l.build = strings.TrimSuffix(parts[job+1], ".txt")
		return l, isNumber(l.build)
	}
	return l, true
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
