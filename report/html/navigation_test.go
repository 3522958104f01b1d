//go:build integration

package html

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

const (
	visibleCauses = `all(".cause:not([hidden]) .subtitle").map((e) => e.textContent)`
	openItems     = `all(".item[open]:not([hidden])").map((e) => e.id)`
	jobNames      = `all(".sortable tbody th").map((e) => e.textContent)`
)

// TestNightlyNavigation shares one browser among its cases, since starting it takes longest.
func TestNightlyNavigation(t *testing.T) {
	r := trend.Build(trend.Input{Repo: "acme/shop", Period: synthetic.Period(), Past: synthetic.Example(), Rules: synthetic.Builtin(t)})
	findCause := func(test string) *trend.Cause {
		return r.FilterCauses(func(c *trend.Cause) bool { return slices.Contains(c.Tests, test) })[0]
	}
	coupon, route := findCause("test_coupon_applies"), findCause("test_route_admitted")
	coupon.Owners, coupon.Aliases = []string{"@acme/checkout"}, append(coupon.Aliases, "0123456789ab")
	r.Owners = []trend.Owner{{Name: "@acme/checkout", Causes: []*trend.Cause{coupon}}}
	for i := range 2 * maxNames {
		route.Tests = append(route.Tests, fmt.Sprintf("test_variant_%02d", i))
	}
	page, couponID, routeID := render(t, WriteNightly, r), "cause-"+coupon.Fingerprint, "cause-"+route.Fingerprint
	focus := func(selector string) chromedp.Action[chromedp.Void] { return chromedp.Focus(chromedp.CSS(selector)) }

	tb := newTab(t)
	for name, check := range map[string]func(){
		"cards are on the first screen and have their causes' numbers": func() {
			tb.assertValue(`all(".cards .card").filter((card) => card.getBoundingClientRect().bottom < innerHeight &&
				card.querySelector(".card-rank").textContent === "#" + document.querySelector(card.querySelector("h3 a").hash + " .rank").textContent).length`, "3")
		},
		"search finds a test that a cause does not list": func() {
			tb.run(pressKeys("/VARIANT_39 gateway"))
			tb.assertValue(visibleCauses, "test_route_admitted and 42 more")
			tb.assertValue(`all("#causes output")[0].value`, "Showing 1 of 1 matching")
			tb.assertValue(`location.hash`, "#causes?q=VARIANT_39+gateway")
			tb.traverse(-1)
			tb.assertValue(`all("[name=q]")[0].value + location.hash`, "")
		},
		"count is that of the visible rows": func() {
			tb.assertValue(`all("#causes output")[0].value`, fmt.Sprintf("Showing 15 of %d", len(r.Causes)))
			tb.run(focus("#causes .show-all"), pressKeys(kb.Enter))
			tb.assertValue(visibleCauses+".length", fmt.Sprint(len(r.Causes)))
		},
		"opening a cause changes the URL, and Back closes it": func() {
			tb.run(focus("#"+routeID+" summary"), pressKeys(kb.Enter))
			tb.assertValue(`location.hash + " " + `+openItems, "#"+routeID+" "+routeID)
			tb.traverse(-1)
			tb.assertValue(openItems, "")
			tb.traverse(1)
			tb.assertValue(openItems, routeID)
		},
		"link clears a search that hides its target, and Back restores it": func() {
			tb.run(pressKeys("/wildcard"), focus(".cards h3 a"), pressKeys(kb.Enter))
			tb.assertValue(`document.activeElement.parentElement.id + " " + `+openItems, couponID+" "+couponID)
			tb.traverse(-1)
			tb.assertValue(visibleCauses, "test_route_admitted and 42 more")
		},
		"shared URL restores the view, also by an alias": func() {
			tb.open(page, "#cause-0123456789ab?owner=%40acme%2Fcheckout&sort=rate&job-sort=-name")
			tb.assertValue(visibleCauses+` + " " + `+openItems, "test_coupon_applies "+couponID)
			tb.assertValue(jobNames, "upgrade,e2e (openshift),e2e (kind)")
		},
		"sorting follows the shown rate, and Back undoes it": func() {
			tb.run(focus("[name=sort]"), pressKeys("high"))
			tb.assertValue(`((rates) => rates.length > 1 && rates.every((rate, i) => !i || rate <= rates[i - 1]))(
				all(".cause [data-label=rate]").map((e) => parseFloat(e.textContent)))`, "true")
			tb.assertValue(visibleCauses+"[0]", "test_index_follows_catalog")
			tb.traverse(-1)
			tb.assertValue(`all(".cause .rank").slice(0, 3).map((e) => e.textContent)`, "1,2,3")
		},
		"status filter": func() {
			tb.run(focus("[name=status]"), pressKeys("fail"))
			tb.assertValue(visibleCauses, "test_coupon_applies")
		},
		"job table sorts by the shown count": func() {
			tb.run(focus("[data-name=failed] button"), pressKeys(kb.Enter+kb.Enter))
			var expected []string
			for _, job := range slices.Backward(r.Jobs) {
				expected = append(expected, fmt.Sprint(job.CountFailed()))
			}
			tb.assertValue(`all(".bar-cell > span").map((e) => e.textContent)`, strings.Join(expected, ","))
		},
		"test has a view that links its causes": func() {
			tb.open(page, "#"+couponID)
			tb.run(focus("#"+couponID+" .facts .code li a"), pressKeys(kb.Enter))
			tb.assertValue(`document.activeElement.querySelector(".title").textContent + " " + document.activeElement.parentElement.querySelector(".cause-links a").hash`,
				"test_coupon_applies #"+couponID)
		},
		"grid on a phone has dates, whole names and cells that name their runs": func() {
			tb.run(chromedp.EmulateViewport(360, 740))
			defer tb.run(chromedp.EmulateViewport(1280, 900))
			columns := r.Jobs[0].Grid.Columns
			tb.evaluate(`window.row = all("[data-cells]")[0]`)
			tb.assertValue(fmt.Sprintf(`row.getBoundingClientRect().width / %d >= 16`, len(columns)), "true")
			tb.assertValue(`all(".axis")[0].querySelectorAll("text").length > 3 && all("[open] .grid-label").every((e) => e.scrollWidth <= e.clientWidth)`, "true")
			tb.evaluate(`row.dispatchEvent(new MouseEvent("click", {bubbles: true, clientX: row.getBoundingClientRect().right - 5}))`)
			tb.assertValue(`all(".readout a")[0].href`, columns[len(columns)-1].URL)
		},
	} {
		t.Run(name, func(t *testing.T) {
			tb.TB = t
			tb.open(page, "")
			check()
			for len(tb.messages) > 0 {
				t.Error(<-tb.messages)
			}
		})
	}
}
