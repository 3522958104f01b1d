package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ghclient"
)

// workflowBot is the author of everything that a workflow's GITHUB_TOKEN writes.
const workflowBot = "github-actions[bot]"

// Author identifies the comments and issues of the token's own account, because anyone can paste a
// marker. It queries GitHub on first use.
type Author struct {
	Client *ghclient.Client

	hasLogin, hasApp bool
	// login is that of a personal token's user, and app that of an app's bot.
	login, app string
}

// Is reports whether a comment's or an issue's author is the token's account.
func (a *Author) Is(ctx context.Context, user *gh.User) (bool, error) {
	if !a.hasLogin {
		self, _, err := a.Client.Users.Get(ctx, "")
		// An app's token, which a workflow's is, has no user.
		if err != nil && ghclient.Status(err) != http.StatusForbidden {
			return false, fmt.Errorf("finding the token's account: %w", a.Client.Explain(err, ghclient.WritePulls))
		}
		a.hasLogin, a.login = true, self.GetLogin()
	}
	switch {
	case a.login != "":
		return strings.EqualFold(user.GetLogin(), a.login), nil
	case user.GetLogin() == workflowBot:
		return true, nil
	case user.GetType() != "Bot":
		return false, nil
	case !a.hasApp:
		a.hasApp, a.app = true, a.getAppLogin(ctx)
	}
	return strings.TrimSuffix(user.GetLogin(), "[bot]") == strings.TrimSuffix(a.app, "[bot]"), nil
}

// getAppLogin returns the bot login of an app's token, which only GraphQL provides, or "" on
// failure.
func (a *Author) getAppLogin(ctx context.Context) string {
	query := struct {
		Query string `json:"query"`
	}{"{viewer{login}}"}
	req, err := a.Client.NewRequest(ctx, http.MethodPost, strings.TrimSuffix(a.Client.Host.API, "/v3")+"/graphql", query)
	if err != nil {
		return ""
	}
	var reply struct {
		Data struct{ Viewer struct{ Login string } }
	}
	if _, err := a.Client.Do(req, &reply); err != nil {
		return ""
	}
	return reply.Data.Viewer.Login
}
