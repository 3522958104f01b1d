package ghclient

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/httpclient"
)

// Status returns the HTTP status behind an error, explained or not, or 0.
func Status(err error) int {
	if responseErr, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return responseErr.Response.StatusCode
	}
	return httpclient.Status(err)
}

// Explain converts an API error response to a *httpclient.StatusError that names the URL and the
// required token. permission is spelled as in a workflow file: "actions: read". Other errors, and
// nil, are returned unchanged.
func (c *Client) Explain(err error, permission string) error {
	responseErr, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return err
	}
	message := responseErr.Message
	for _, detail := range responseErr.Errors {
		message += ": " + strings.Join(strings.Fields(detail.Field+" "+detail.Code+" "+detail.Message), " ")
	}
	if c.token != "" {
		message = strings.ReplaceAll(message, c.token, "[token]")
	}
	first, redirect := responseErr.Response.Request, 0
	for first.Response != nil {
		first, redirect = first.Response.Request, first.Response.StatusCode
	}
	statusErr := &httpclient.StatusError{URL: first.URL.String(), Status: responseErr.Response.StatusCode, Message: message}
	switch redirect {
	case 0:
		// A locked conversation answers 403 whatever the token's permissions are.
		if !strings.Contains(message, "is locked") {
			statusErr.Need = c.describeRequiredToken(statusErr.Status, permission)
		}
	case http.StatusFound:
		statusErr.Message = "GitHub's storage did not serve the file"
	default:
		statusErr.Need = "the repository's current URL: it has moved, and the token follows no redirect"
	}
	return statusErr
}

func (c *Client) describeRequiredToken(status int, permission string) string {
	with := fmt.Sprintf("with the permission %q", permission)
	switch {
	case c.isOtherHost:
		return fmt.Sprintf("a GITHUB_TOKEN %s, which is sent to this server only if GITHUB_SERVER_URL is %s", with, c.Host.Server)
	case c.token == "":
		return "GITHUB_TOKEN or GH_TOKEN set to a token " + with
	case status == http.StatusUnauthorized:
		return "a valid, unexpired token in GITHUB_TOKEN or GH_TOKEN, " + with
	}
	return "a GITHUB_TOKEN for this repository " + with
}
