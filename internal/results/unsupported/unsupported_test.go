package unsupported_test

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/results/resultstest"
)

func TestDetect(t *testing.T) {
	const (
		testNG   = `<testng-results><class name="shop.CartTest"><test-method name="total" status="FAIL"/></class></testng-results>`
		robot    = `<robot><suite name="Cart"><test name="Total"><kw name="Check"><status status="FAIL"/></kw><status status="FAIL"/></test></suite></robot>`
		cucumber = `[{"name": "Cart", "elements": [{"name": "Total", "steps": [{"result": {"status": "failed"}}]}]}]`
	)
	expectLoss := func(file string) []string { return []string{"lost " + file} }
	resultstest.RunCases(t, map[string]resultstest.Case{
		"TestNG failure":   {Files: resultstest.Files{"r.xml": testNG}, Expected: expectLoss("r.xml")},
		"TestNG pass":      {Files: resultstest.Files{"r.xml": strings.ReplaceAll(testNG, "FAIL", "PASS")}},
		"truncated pass":   {Files: resultstest.Files{"r.xml": `<testng-results><test-method status="PASS"/>`}, Expected: expectLoss("r.xml")},
		"Cucumber failure": {Files: resultstest.Files{"out.json": cucumber}, Expected: expectLoss("out.json")},
		"Cucumber pass":    {Files: resultstest.Files{"out.json": strings.ReplaceAll(cucumber, "failed", "passed")}},
		"unknown JSON":     {Files: resultstest.Files{"results.json": `{"checks": [{"outcome": "error"}]}`}, Expected: expectLoss("results.json")},
		"CI metadata":      {Files: resultstest.Files{"finished.json": `{"result": "FAILURE"}`}},
		"empty":            {Files: resultstest.Files{"e2e_results.json": "", "pods.json": ""}, Expected: expectLoss("e2e_results.json")},
		"failure that JUnit repeats": {
			Files: resultstest.Files{"r.xml": robot, "junit.xml": resultstest.JUnit("", "Total=no")}, Expected: []string{"f e2e|Total: no"},
		},
		"failure beside another in JUnit": {
			Files: resultstest.Files{"r.xml": robot, "junit.xml": resultstest.JUnit("", "Pull=no")}, Expected: []string{"f e2e|Pull: no", "lost r.xml"},
		},
	})
}
