package github

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/report"
)

func TestMarkStore(t *testing.T) {
	for name, test := range map[string]struct {
		change        func(w *fixture, command, reply *ghfake.Comment)
		expectedCount int
	}{
		"unchanged":                       {func(*fixture, *ghfake.Comment, *ghfake.Comment) {}, 1},
		"the PR was merged":               {func(w *fixture, _, _ *ghfake.Comment) { w.pull.Closed = true }, 1},
		"the reply was posted twice":      {func(w *fixture, _, reply *ghfake.Comment) { w.AddComment(w.pull.Number, ghfake.Bot, reply.Body) }, 1},
		"the command was deleted":         {func(_ *fixture, command, _ *ghfake.Comment) { command.Number = 0 }, 0},
		"the command was edited":          {func(_ *fixture, command, _ *ghfake.Comment) { command.Body = "/flakesift mark regression test_cart" }, 0},
		"another user wrote the command":  {func(_ *fixture, command, _ *ghfake.Comment) { command.Author = "contributor" }, 0},
		"the author has no write access":  {func(w *fixture, _, _ *ghfake.Comment) { w.Roles["maintainer"] = "triage" }, 0},
		"another user pasted the reply":   {func(_ *fixture, _, reply *ghfake.Comment) { reply.Author = "contributor" }, 0},
		"another workflow quoted a reply": {func(_ *fixture, _, reply *ghfake.Comment) { reply.Body = "Output:\n" + reply.Body }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t)
			w.Roles["maintainer"] = "write"
			client, err := ghclient.New(ghclient.Options{Getenv: w.Hub.Getenv})
			if err != nil {
				t.Fatal(err)
			}
			store, command := MarkStore{client, "acme", "shop"}, w.AddComment(w.pull.Number, "maintainer", "/flakesift mark flake test_cart")
			mark := ci.Mark{Test: ci.TestID{Name: "test_cart"}, Excerpt: "a --> b", As: ci.Flake, By: "maintainer", At: time.Now()}
			if err := store.Add(t.Context(), w.pull.Number, command.ID, mark, report.NewMessageView("Marked.")); err != nil {
				t.Fatal(err)
			}
			test.change(w, command, w.Comments(w.pull.Number)[1])
			marks, err := store.List(t.Context(), time.Now().Add(-time.Hour))
			if err != nil || len(marks) != test.expectedCount || len(marks) == 1 && marks[0].Excerpt != mark.Excerpt {
				t.Errorf("marks %+v, error %v; expected %d", marks, err, test.expectedCount)
			}
		})
	}
}

func FuzzParseMarkRecord(f *testing.F) {
	f.Add(markStart + base64.StdEncoding.EncodeToString([]byte(`{"command_id": 7, "mark": {"as": "flake"}}`)) + markerEnd)
	f.Fuzz(func(t *testing.T, body string) {
		if _, ok := parseMarkRecord(body); ok && !strings.HasPrefix(body, markStart) {
			t.Errorf("%q is a mark, expected only a body that starts with the marker", body)
		}
	})
}
