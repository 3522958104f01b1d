package store

import (
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
)

// maxCachedBytes bounds the memory of a cachingRedactor.
const maxCachedBytes = 4 << 20

// cachingRedactor redacts stored text, which an earlier release may have
// redacted less thoroughly. It also interns repeated strings.
type cachingRedactor struct {
	redactor    *redact.Redactor
	cache       map[string]string
	cachedBytes int
}

func newCachingRedactor(redactor *redact.Redactor) *cachingRedactor {
	return &cachingRedactor{redactor: redactor, cache: map[string]string{}}
}

func (c *cachingRedactor) redactText(text string) string {
	if text == "" {
		return ""
	}
	redacted, isCached := c.cache[text]
	if !isCached {
		if c.cachedBytes += len(text); c.cachedBytes > maxCachedBytes {
			clear(c.cache)
			c.cachedBytes = len(text)
		}
		redacted = c.redactor.Text(text)
		c.cache[text] = redacted
	}
	return redacted
}

// redactRecord modifies r and the elements of r.Failures.
func (c *cachingRedactor) redactRecord(r *record) {
	r.Job.Name, r.Job.URL = c.redactText(r.Job.Name), c.redactor.Text(r.Job.URL)
	for i := range r.Failures {
		c.redactFailure(&r.Failures[i])
	}
}

func (c *cachingRedactor) redactFailure(f *ci.ObservedFailure) {
	for _, field := range [...]*string{&f.Test.Class, &f.Test.Name, &f.RunnerName, &f.Step, &f.Excerpt, &f.Source} {
		*field = c.redactText(*field)
	}
}
