package bucket

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
)

const readOnlyScope = "https://www.googleapis.com/auth/devstorage.read_only"

// newGoogleClient returns a client that sends the user's credentials, or nil if
// there are none. google.FindDefaultCredentials would probe the metadata service.
func newGoogleClient(base *http.Client, getenv func(string) string) (*http.Client, error) {
	tokens, err := newGoogleTokenSource(base, getenv)
	if tokens == nil {
		return nil, err
	}
	client := *base
	client.Transport = &oauth2.Transport{Source: tokens, Base: base.Transport}
	return &client, nil
}

func newGoogleTokenSource(base *http.Client, getenv func(string) string) (oauth2.TokenSource, error) {
	if token := cmp.Or(getenv("GOOGLE_OAUTH_ACCESS_TOKEN"), getenv("CLOUDSDK_AUTH_ACCESS_TOKEN")); token != "" {
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}), nil
	}
	configuredPath := getenv("GOOGLE_APPLICATION_CREDENTIALS")
	file := cmp.Or(configuredPath, getGcloudCredentialsPath(getenv))
	data, err := os.ReadFile(file)
	if configuredPath == "" && os.IsNotExist(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var key struct {
		Type google.CredentialsType `json:"type"`
	}
	if err := json.Unmarshal(data, &key); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	// The token source outlives the request that first needs it.
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, base)
	credentials, err := google.CredentialsFromJSONWithType(ctx, data, key.Type, readOnlyScope)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return credentials.TokenSource, nil
}

// getGcloudCredentialsPath is where `gcloud auth application-default login` writes.
func getGcloudCredentialsPath(getenv func(string) string) string {
	dir := filepath.Join(getenv("HOME"), ".config", "gcloud")
	if runtime.GOOS == "windows" {
		dir = filepath.Join(getenv("APPDATA"), "gcloud")
	}
	// Without a home, the path would lead into a checkout that anyone may have written.
	if dir = cmp.Or(getenv("CLOUDSDK_CONFIG"), dir); !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, "application_default_credentials.json")
}
