//go:build integration

package html

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// tab is a Chromium of its own, showing pages from a server on loopback.
type tab struct {
	testing.TB
	ctx       context.Context
	url       string
	loadCount int
	page      atomic.Pointer[string]
	// messages are the console's messages, such as a violation of the policy, and unexpected requests.
	messages chan string
}

func newTab(t testing.TB) *tab {
	t.Helper()
	chromium := os.Getenv("FLAKESIFT_TEST_CHROMIUM")
	if chromium == "" {
		t.Fatal("set FLAKESIFT_TEST_CHROMIUM: see .ci/services/chromium.sh")
	}
	tb := &tab{TB: t, messages: make(chan string, 1000)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			tb.messages <- "a request for " + r.URL.Path
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(*tb.page.Load())) // a closed tab needs no page
	}))
	t.Cleanup(server.Close)

	// chromedp adds a new profile, and --no-sandbox for root alone.
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(chromium)}
	for _, flag := range []string{"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	tb.ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	tb.url = server.URL
	console := chromedp.Console(tb.ctx)
	go func() {
		for message, err := range console {
			if err != nil {
				return
			}
			tb.messages <- message.Text
		}
	}()
	tb.run(chromedp.EmulateViewport(1280, 900))
	return tb
}

func (tb *tab) run(steps ...chromedp.Action[chromedp.Void]) {
	tb.Helper()
	if err := chromedp.Do(tb.ctx, steps...); err != nil {
		tb.Fatal(err)
	}
}

// pressKeys sends keys as a keyboard does. With chromedp's own keyDown, a key's character
// arrives even after the key was handled, and acts on whatever has the focus by then.
func pressKeys(keys string) chromedp.Action[chromedp.Void] {
	return chromedp.KeyEvent(keys, func(event *input.DispatchKeyEventParams) {
		if event.Type == input.DispatchKeyEventTypeKeyDown {
			event.Type = input.DispatchKeyEventTypeRawKeyDown
		}
	})
}

// open loads page anew, with a URL fragment that may be empty.
func (tb *tab) open(page, fragment string) {
	tb.Helper()
	tb.page.Store(&page)
	tb.loadCount++
	tb.run(chromedp.Navigate(fmt.Sprint(tb.url, "/?load=", tb.loadCount, fragment)))
}

// traverse goes back or forward in the history, as the browser's buttons do.
func (tb *tab) traverse(delta int) {
	tb.Helper()
	tb.evaluate(fmt.Sprintf(`await new Promise((done) => { addEventListener("popstate", done, {once: true}); history.go(%d); })`, delta))
}

func (tb *tab) setColorScheme(name string) {
	tb.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}}
	if _, err := chromedp.Call(tb.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		tb.Fatal(err)
	}
}

// evaluate evaluates an expression once pending events have run. In it, all(selector) is an array of elements.
func (tb *tab) evaluate(expression string) string {
	tb.Helper()
	value, err := chromedp.Run(tb.ctx, chromedp.Evaluate[string](`(async (all) => {
		await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
		return String(`+expression+`);
	})((selector) => [...document.querySelectorAll(selector)])`, chromedp.EvalAwaitPromise))
	if err != nil {
		tb.Fatal(err)
	}
	return value
}

func (tb *tab) assertValue(expression, expected string) {
	tb.Helper()
	if actual := tb.evaluate(expression); actual != expected {
		tb.Errorf("%s is %q, expected %q", expression, actual, expected)
	}
}
