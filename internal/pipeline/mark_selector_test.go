package pipeline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestFailureSelector_FindFailure(t *testing.T) {
	failure := func(class, name, text string) ci.ObservedFailure {
		return ci.ObservedFailure{Test: ci.TestID{Class: class, Name: name}, Excerpt: text}
	}
	raw := &ci.Observation{Failures: []ci.ObservedFailure{
		failure("shop", "route", "route shop-4f9a01c2 was not admitted after 61s"),
		failure("shop", "cart", "the cart's total is wrong"),
		failure("shop", "login", "login refused"), failure("admin", "login", "login refused"),
	}}
	graph := &ci.Observation{Failures: []ci.ObservedFailure{
		failure("shop", "route", "route shop-77be3d10 was not admitted after 64s"),
		failure("shop", "cart", "KeyError: 'currency'"),
		failure("", "", "the image scan found a vulnerability"),
	}}
	both := []*ci.Observation{raw, graph}
	for _, test := range []struct {
		jobs     []*ci.Observation
		selector FailureSelector
		expected string
	}{
		{both, FailureSelector{Test: "route"}, "found shop route shop-4f9a01c2"},
		{both, FailureSelector{}, "found  the image scan"},
		{both, FailureSelector{Test: "cart"}, "several failures match"},
		{both, FailureSelector{Test: "cart", Containing: "KeyError"}, "found shop KeyError"},
		{both, FailureSelector{Test: "login"}, "shop::login (login refused); admin::login"},
		{both, FailureSelector{Test: "admin::login"}, "found admin"},
		{both, FailureSelector{Test: "admin.login"}, "found admin"},
		{both, FailureSelector{Test: "rout"}, `no failure matches --test="rout"; failed tests: route (`},
		{both[:1], FailureSelector{}, "no job-level failure; name a test with --test"},
		{[]*ci.Observation{{}}, FailureSelector{}, "nothing failed"},
	} {
		t.Run(fmt.Sprintf("%+v in %d jobs", test.selector, len(test.jobs)), func(t *testing.T) {
			m, err := test.selector.findFailure(test.jobs)
			got := fmt.Sprint("found ", m.Test.Class, " ", m.Excerpt)
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, test.expected) {
				t.Errorf("%+v: got %q, expected %q", test.selector, got, test.expected)
			}
		})
	}
}
