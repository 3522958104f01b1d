package synthetic

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// HistoryDays is how long a synthetic history is: a report's period, and the one before.
const HistoryDays = 28

// exampleCause is a cause in a synthetic history.
type exampleCause struct {
	tests []string
	// text has one verb, for a generated name.
	text string
	// It occurs with this probability, in jobs whose name contains job, between from and until days before the end.
	probability float64
	job         string
	from, until float64
	retried     bool
	incident    string
}

var exampleCauses = []exampleCause{
	{tests: []string{"checkout::test_coupon_applies"}, probability: 1, from: 0.8,
		text: "AssertionError: total is 100.00 after coupon SPRING10, expected 90.00\norder: order-%x"},
	{tests: []string{"routes::test_route_admitted", "routes::test_route_with_tls", "routes::test_wildcard_host"}, probability: 0.12, from: 6,
		text: "TimeoutError: route e2e-%x/storefront not admitted by the gateway after 60s"},
	{tests: []string{"catalog::test_import_from_bucket"}, probability: 0.08, from: HistoryDays,
		text: "Failed to pull image \"registry.example/shop/importer:2.4\": 429 Too Many Requests - Server message: toomanyrequests: slow down\npod: import-%x"},
	{tests: []string{"orders::test_storefront_scales_up", "orders::test_storefront_rolls_back"}, probability: 0.07, job: "openshift", from: HistoryDays,
		text: "TimeoutError: Storefront e2e-%x/flash-sale was not Ready after 180s", incident: "controller-lost-lease"},
	{tests: []string{"stock::test_reserve_last_item"}, probability: 0.03, from: HistoryDays,
		text: "AssertionError: stock of sku-%x went negative under two concurrent buyers"},
	{tests: []string{"search::test_index_follows_catalog"}, probability: 0.15, from: HistoryDays, retried: true,
		text: "LookupError: product-%x is missing from the search index"},
	{tests: []string{"payments::test_refund_webhook"}, probability: 0.1, from: HistoryDays, until: 9,
		text: "KeyError: 'refund_id' in the webhook payload for charge-%x"},
	{tests: []string{"accounts::test_login", "accounts::test_password_reset"}, probability: 1, from: 4.6, until: 4,
		text: "AssertionError: POST /session returned 500: column accounts.locale does not exist\nrequest: %x"},
}

var (
	jobNames = []string{"e2e (kind)", "e2e (openshift)", "upgrade"}
	verbs    = strings.Fields("archive audit bundle cancel capture export import invoice label merge notify pack price refund rename reorder review ship split tax")
	nouns    = strings.Fields("address basket batch carrier coupon courier currency customer ledger pallet parcel receipt region review shelf supplier tariff voucher wallet warehouse")
)

// History returns a shop's synthetic history, oldest first, which is the same for
// the same arguments. Beside exampleCauses, each further test fails in a
// way of its own once in 2,000 runs, and one PR in 25 has a bug.
func History(end time.Time, runs, tests int) []*ci.Observation {
	s := exampleGenerator{random: rand.New(rand.NewPCG(3, 4)), end: end}
	for _, t := range exampleCauses {
		for _, name := range t.tests {
			s.tests = append(s.tests, parseTestID(name))
		}
	}
	for i := len(s.tests); i < tests; i++ {
		s.others = append(s.others, parseTestID(fmt.Sprintf("%s::test_%s[%d]", nouns[i%len(nouns)], verbs[i/len(nouns)%len(verbs)], i)))
	}
	s.tests = append(s.tests, s.others...)
	slices.SortFunc(s.tests, ci.TestID.Compare)
	observations := make([]*ci.Observation, runs)
	for i := range observations {
		observations[i] = s.generateRun(i, HistoryDays*float64(runs-i)/float64(runs+1))
	}
	return observations
}

type exampleGenerator struct {
	random        *rand.Rand
	end           time.Time
	tests, others []ci.TestID
}

func parseTestID(name string) ci.TestID {
	module, test, _ := strings.Cut(name, "::")
	return ci.TestID{Class: "e2e.test_" + module, Name: test}
}

func formatCommit(n int) string { return fmt.Sprintf("%.20x", sha256.Sum256(fmt.Append(nil, n))) }

func (s *exampleGenerator) generateRun(i int, daysAgo float64) *ci.Observation {
	push := i / len(jobNames)
	job := ci.Job{
		Repo: "acme/shop", Name: jobNames[i%len(jobNames)], Run: fmt.Sprint(8000 + push), Attempt: 1, Conclusion: ci.Success,
		Commit: formatCommit(push), Branch: "main", URL: fmt.Sprint("https://ci.example/acme/shop/runs/", 8000+push),
		Started: s.end.Add(-time.Duration(daysAgo * 24 * float64(time.Hour))).Truncate(time.Second),
	}
	job.Finished = job.Started.Add(time.Duration(30+s.random.IntN(25)) * time.Minute)
	if push%2 == 1 {
		job.PR, job.Base = 400+push/2, formatCommit(push-1)
	}
	o := &ci.Observation{Job: job, Tests: s.tests, Outcomes: slices.Repeat([]ci.Outcome{ci.Passed}, len(s.tests))}
	for _, t := range exampleCauses {
		if s.random.Float64() >= t.probability || daysAgo > t.from || daysAgo < t.until || !strings.Contains(job.Name, t.job) {
			continue
		}
		f := ci.ObservedFailure{Retried: t.retried}
		if t.incident != "" {
			f.Incidents, o.Findings = []string{t.incident}, []ci.ObservedFinding{{Rule: t.incident, Count: 1}}
		}
		for _, name := range t.tests {
			f.Test, f.Excerpt = parseTestID(name), fmt.Sprintf(t.text, s.random.Uint32()|1<<31)
			addFailure(o, f)
		}
	}
	for n, test := range s.others {
		if s.random.IntN(2000) == 0 || job.PR%25 == 1 && n == job.PR%len(s.others) {
			addFailure(o, ci.ObservedFailure{Test: test, Excerpt: formatUniqueFailure(n)})
		}
	}
	return o
}

// formatUniqueFailure is one of 400 texts, no two of which read as one cause.
func formatUniqueFailure(n int) string {
	verb, noun := verbs[n%len(verbs)], nouns[(n+n/len(verbs))%len(nouns)]
	title := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	return fmt.Sprintf("%s%sError: cannot %s a locked %s", title(noun), title(verb), verb, noun)
}

func addFailure(o *ci.Observation, f ci.ObservedFailure) {
	at, _ := slices.BinarySearchFunc(o.Tests, f.Test, ci.TestID.Compare)
	o.Failures, o.Outcomes[at] = append(o.Failures, f), ci.Flaky
	if !f.Retried {
		o.Outcomes[at], o.Job.Conclusion = ci.Failed, ci.Failure
	}
}
