package httpclient

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// StatusError is a response whose status is not 2xx. For 401, 403 and 404 its text names the
// required credentials.
type StatusError struct {
	// URL is printed without its query and credentials.
	URL    string
	Status int
	// Message is the server's own explanation, if it gave one.
	Message string
	// Need completes "it needs ...": the token or permission, and where to set it.
	Need string
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("%s: %d %s", SanitizeURL(e.URL), e.Status, http.StatusText(e.Status))
	if e.Message != "" && e.Message != http.StatusText(e.Status) {
		text += " (" + e.Message + ")"
	}
	switch {
	case e.Need == "":
	case e.Status == http.StatusUnauthorized, e.Status == http.StatusForbidden:
		text += ": it needs " + e.Need
	case e.Status == http.StatusNotFound:
		// Servers answer 404 for what is private, too.
		text += ": check the URL; if it is private, it needs " + e.Need
	}
	return text
}

// Status returns the HTTP status of the *StatusError in err's chain, or 0.
func Status(err error) int {
	if typedErr, ok := errors.AsType[*StatusError](err); ok {
		return typedErr.Status
	}
	return 0
}

// RateLimitError is a rate limit that persists after all attempts, or whose delay exceeds two
// minutes.
type RateLimitError struct{ Wait time.Duration }

func (e *RateLimitError) Error() string {
	return fmt.Sprintf("rate limited: try again in %s, or with a token that has a higher limit", e.Wait.Round(time.Second))
}
