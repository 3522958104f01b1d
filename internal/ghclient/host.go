package ghclient

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/flakesift/flakesift/internal/httpclient"
)

// Host is one installation of GitHub. Neither URL ends in a slash.
type Host struct {
	Server string // the web interface
	API    string
}

const (
	publicServerURL = "https://github.com"
	// enterpriseAPIPath is where Enterprise Server keeps its API.
	enterpriseAPIPath = "/api/v3"
)

// Configured returns the host that GITHUB_SERVER_URL and GITHUB_API_URL name.
// Either implies the other, and the default is github.com.
func Configured(getenv func(string) string) (Host, error) {
	server, err := readBaseURL(getenv, "GITHUB_SERVER_URL")
	if err != nil {
		return Host{}, err
	}
	api, err := readBaseURL(getenv, "GITHUB_API_URL")
	if err != nil {
		return Host{}, err
	}
	if api == "" {
		return newHost(cmp.Or(server, publicServerURL)), nil
	}
	implied, enterprise := strings.CutSuffix(api, enterpriseAPIPath)
	if !enterprise {
		implied = strings.Replace(api, "://api.", "://", 1)
	}
	return Host{Server: cmp.Or(server, implied), API: api}, nil
}

// IsKnownHost reports whether a URL is on github.com or on the configured server.
func IsKnownHost(getenv func(string) string, page string) bool {
	u, err := url.Parse(page)
	if err != nil {
		return false
	}
	host, err := Configured(getenv)
	return normalizeOrigin(u) == publicServerURL || err == nil && host.contains(u)
}

func (h Host) contains(page *url.URL) bool {
	return strings.HasPrefix(normalizeOrigin(page)+page.Path+"/", h.Server+"/")
}

func readBaseURL(getenv func(string) string, name string) (string, error) {
	value := strings.TrimSpace(getenv(name))
	if value == "" {
		return "", nil
	}
	u, err := url.Parse(value)
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return "", fmt.Errorf("%s is %q, expected a URL such as https://github.example", name, httpclient.SanitizeURL(value))
	}
	return normalizeOrigin(u) + strings.TrimRight(u.Path, "/"), nil
}

// normalizeOrigin returns a URL's scheme and host in canonical form.
func normalizeOrigin(u *url.URL) string {
	host := strings.ToLower(u.Host)
	if u.Scheme == "https" {
		host = strings.TrimSuffix(host, ":443")
	}
	if host == "github.com" || host == "www.github.com" {
		return publicServerURL
	}
	return u.Scheme + "://" + host
}

func newHost(server string) Host {
	if server == publicServerURL || strings.HasSuffix(server, ".ghe.com") {
		return Host{Server: server, API: strings.Replace(server, "://", "://api.", 1)}
	}
	return Host{Server: server, API: server + enterpriseAPIPath}
}
