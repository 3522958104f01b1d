package ci

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxManifestBytes is far above the size of a manifest that lists a PR's 3,000 files.
const maxManifestBytes = 8 << 20

// ReadManifest reads a job's manifest. Unknown keys are ignored.
func ReadManifest(r io.Reader) (Job, error) {
	var manifest struct {
		Job
		// Shells and templates write numbers with and without quotes.
		Run      scalar `json:"run"`
		Attempt  scalar `json:"attempt"`
		PR       scalar `json:"pr"`
		Started  scalar `json:"started"`
		Finished scalar `json:"finished"`
	}
	text := transform.NewReader(io.LimitReader(r, maxManifestBytes), unicode.BOMOverride(transform.Nop))
	if err := json.UnmarshalRead(text, &manifest, json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return Job{}, fmt.Errorf("not a job manifest: %w", err)
	}
	job := manifest.Job
	job.Run = string(manifest.Run)
	err := cmp.Or(manifest.Attempt.parseCount("attempt", &job.Attempt), manifest.PR.parseCount("pr", &job.PR),
		manifest.Started.parseTime("started", &job.Started), manifest.Finished.parseTime("finished", &job.Finished))
	return job, err
}

// scalar is a JSON string or number.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == jsontext.KindNumber {
		*s = scalar(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

func (s scalar) parseCount(key string, target *int) (err error) {
	if *target, err = strconv.Atoi(cmp.Or(string(s), "0")); err != nil || *target < 0 {
		return fmt.Errorf("%s is %q, expected a non-negative integer", key, s)
	}
	return nil
}

func (s scalar) parseTime(key string, target *time.Time) (err error) {
	// The second layout is what `date +%FT%T%z` prints.
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if *target, err = time.Parse(layout, strings.Replace(string(s), " ", "T", 1)); err == nil || s == "" {
			return nil
		}
	}
	return fmt.Errorf("%s is %q, expected a time with a zone, such as 2026-10-30T18:00:00Z", key, s)
}

// UnmarshalText reads a conclusion as any of the common CI systems spells it.
func (c *Conclusion) UnmarshalText(text []byte) error {
	switch strings.ToLower(strings.TrimSpace(string(text))) {
	case "":
		*c = ""
	case "success", "succeeded", "passed":
		*c = Success
	case "failure", "failed", "error", "unstable", "startup_failure":
		*c = Failure
	case "timed_out", "timeout":
		*c = TimedOut
	case "cancelled", "canceled", "aborted":
		*c = Cancelled
	case "skipped", "neutral":
		*c = NotRun
	default:
		return fmt.Errorf("conclusion is %q, expected success, failure, timed_out, cancelled or skipped", text)
	}
	return nil
}
