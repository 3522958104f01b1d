//go:build integration

package html

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

var update = flag.Bool("update", false, "rewrite the screenshots in docs/img")

// lowContrast lists the elements whose text has less than WCAG's 4.5 to 1 against what is behind it.
const lowContrast = `(() => {
	const context = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
	const paint = (colour) => {
		context.fillStyle = colour;
		context.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map((v) => v / 255).map((v) => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const getBackground = (e) => (e.parentElement && getBackground(e.parentElement), paint(getComputedStyle(e).backgroundColor));
	return [...new Set(all("body :not(script, title, option)").filter((e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim())).filter((e) => {
		const ratio = getBackground(e) / paint(getComputedStyle(e).color);
		return Math.max(ratio, 1 / ratio) < 4.5;
	}).map((e) => e.tagName + "." + e.className))];
})()`

func TestPagesFitPhoneInBothColorSchemes(t *testing.T) {
	tb := newTab(t)
	tb.run(chromedp.EmulateViewport(360, 740))
	for name, page := range renderPages(t) {
		t.Log(name)
		tb.open(page, "")
		tb.evaluate(`all("details").forEach((d) => d.open = true)`)
		tb.assertValue(`document.documentElement.scrollWidth <= innerWidth`, "true")
		tb.assertValue(`window.pwned`, "undefined")
		if strings.HasPrefix(name, "hostile") {
			tb.assertValue(`document.body.innerText.includes("<script>window.pwned=1</script>")`, "true")
		}
		tb.setColorScheme("light")
		light := tb.evaluate(`getComputedStyle(document.body).backgroundColor`)
		tb.assertValue(lowContrast, "")
		tb.setColorScheme("dark")
		tb.assertValue(`getComputedStyle(document.body).backgroundColor === "`+light+`"`, "false")
		tb.assertValue(lowContrast, "")
		for len(tb.messages) > 0 {
			t.Error(<-tb.messages)
		}
	}
}

func TestContentSecurityPolicyBlocksInjectedMarkup(t *testing.T) {
	tb := newTab(t)
	tb.open(strings.Replace(renderNightly(t, synthetic.Example()), "<main>", `<main><script>window.pwned=1</script><img src="/leak">`, 1), "")
	tb.assertValue(`window.pwned`, "undefined")
	for range 2 {
		if message := <-tb.messages; !strings.Contains(message, "Content Security Policy") {
			t.Error(message)
		}
	}
}

func TestTimelineDrawsIncidentUnderTest(t *testing.T) {
	tb := newTab(t)
	tb.open(render(t, WriteClassification, classifyFailedJob(t)), "")
	tb.assertValue(`all(".tests").filter((row) => {
		const test = row.querySelector("rect").getBoundingClientRect(), incident = all(".incidents rect")[0].getBoundingClientRect();
		return test.left < incident.left && incident.right < test.right && test.bottom < incident.top;
	}).map((row) => row.querySelector("a").textContent)`, "test_storefront_scales_up")

	tb.run(chromedp.Focus(chromedp.CSS(".incidents a")), pressKeys(kb.Enter))
	tb.assertValue(`/failed to renew lease[^]*leader election lost/.test(document.activeElement.parentElement.innerText)`, "true")
}

func TestFailureDrawsOwnerChainAndOutage(t *testing.T) {
	tb := newTab(t)
	tb.open(render(t, WriteClassification, classifyDiagnosedJob(t)), "")
	tb.evaluate(`window.bounds = (selector) => all(selector).map((e) => e.getBoundingClientRect())`)
	tb.assertValue(`bounds(".chain li")[0].right < bounds(".chain li")[1].left`, "true")
	tb.assertValue(`(([test, wait, outage]) => test.left < outage.left && wait.left === outage.left && outage.right > test.right && test.bottom < outage.top)(bounds(".card .track rect"))`, "true")
}

// TestScreenshots regenerates docs/img when it is run with -update.
func TestScreenshots(t *testing.T) {
	const maxBytes = 300_000
	tb := newTab(t)
	tb.setColorScheme("light")
	for name, shot := range map[string]struct {
		page   string
		height int64
	}{
		"report.png":   {renderNightly(t, synthetic.Example()), 1130},
		"classify.png": {render(t, WriteClassification, classifyFailedJob(t)), 880},
	} {
		if _, err := chromedp.Call(tb.ctx, emulation.SetScrollbarsHidden, emulation.SetScrollbarsHiddenParams{Hidden: true}); err != nil {
			t.Fatal(err)
		}
		tb.run(chromedp.EmulateViewport(1240, shot.height))
		tb.open(shot.page, "")
		image, err := chromedp.Run(tb.ctx, chromedp.CaptureScreenshot())
		if err != nil || len(image) > maxBytes {
			t.Fatalf("%s: %d bytes, error %v", name, len(image), err)
		}
		if *update {
			if err := os.WriteFile(filepath.Join("../../docs/img", name), image, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// BenchmarkPageLoad times a large report from the request to its first frame.
func BenchmarkPageLoad(b *testing.B) {
	page, tab := renderLargeNightly(b), newTab(b)
	for b.Loop() {
		tab.open(page, "")
		tab.assertValue(`all(".cause").length >= 200`, "true")
	}
	b.ReportMetric(float64(len(page)), "page-bytes")
}
