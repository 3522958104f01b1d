package rules_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

func writeRuleDir(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "mine.yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestLoadErrorNamesFileRuleAndCause(t *testing.T) {
	for body, expected := range map[string]string{
		"mach: {text: x}":                               `unknown key "mach"`,
		"match: {txt: x}":                               `unknown key "txt"`,
		"match: {text: 'a(b'}":                          "a(b",
		"match: {text: ''}":                             "empty",
		"match: {text: yes}":                            "single quotes",
		"match: text":                                   "match: found a string, expected a mapping",
		"in: log":                                       "match or any is required",
		"match: {reason: Failed}":                       "set `in`",
		"match: {text: x}, in: logs":                    `in is "logs"`,
		"match: {text: x}, unless: [{}]":                "no condition",
		"match: {text: x}, unless: {txt: y}":            `unknown key "txt"`,
		"match: {text: x}, after: ready":                "not to a failure",
		"match: {text: x}, expires: soon":               "not a date",
		"match: {text: x}, explains: {lag: 5 minutes}":  "not a duration",
		"match: {text: x}, explains: {symptoms: [odd]}": `"odd"`,
		"match: {text: x}, in: {a: b}":                  "in: found a mapping, expected a string",
		"any: [{exit_code: [1, one]}]":                  "any.0.exit_code.1: found a string, expected an integer",
		"match: {text: x, restarts: 1.5}":               "match.restarts: found a number, expected an integer",
		"match: {text: x}, explains: {lag: [1]}":        "explains.lag: found a list, expected a string",
		"match: {text: null}":                           "match.text: a key has no value",
		"match: {text: x}, examples: {match: {txt: x}}": `unknown key "txt"`,
		"disabled: true":                                "no such rule",
	} {
		t.Run(body, func(t *testing.T) {
			_, err := rules.Load(rules.Options{Dirs: []string{writeRuleDir(t, "rules: [{id: mine, summary: s, verdict: flake, "+body+"}]")}})
			if err == nil || !strings.Contains(err.Error(), "mine.yaml: rule mine: ") || !strings.Contains(err.Error(), expected) {
				t.Errorf("%s: %v, expected %s", body, err, expected)
			}
		})
	}
}

func TestLoadRejectsDuplicateID(t *testing.T) {
	rule := "{id: twin, summary: s, verdict: note, match: {text: x}}"
	_, err := rules.Load(rules.Options{Dirs: []string{writeRuleDir(t, "rules: ["+rule+", "+rule+"]")}})
	if err == nil || !strings.Contains(err.Error(), "rule twin: the id is used") {
		t.Error(err)
	}
}

func TestLoadReplacesAndDisablesEarlierRules(t *testing.T) {
	builtin, err := rules.Load(rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	replaced, disabled := builtin.Rules[0].ID, builtin.Rules[1].ID
	set, err := rules.Load(rules.Options{Dirs: []string{writeRuleDir(t,
		"\ufeffrules:\r\n- {id: "+replaced+", summary: Mine, verdict: note, match: {text: x}}\r\n- {id: "+disabled+", disabled: true}\r\n")}})
	if err != nil {
		t.Fatal(err)
	}
	if set.Rule(replaced).Summary != "Mine" || set.Rule(disabled) != nil || len(set.Rules) != len(builtin.Rules)-1 {
		t.Errorf("%d rules of %d; replaced %+v; disabled %+v", len(set.Rules), len(builtin.Rules), set.Rule(replaced), set.Rule(disabled))
	}
}

func TestLoadExpiresRuleAfterItsLastDay(t *testing.T) {
	dir := writeRuleDir(t, "rules: [{id: r, summary: s, verdict: flake, match: {text: x}, expires: 2026-03-01}]")
	midnight := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	for now, expected := range map[time.Time]rules.Verdict{midnight.Add(-time.Second): rules.Flake, midnight: rules.Note} {
		t.Run(string(expected), func(t *testing.T) {
			set, err := rules.Load(rules.Options{Dirs: []string{dir}, NoBuiltin: true, Now: now})
			if err != nil || set.Rule("r").EffectiveVerdict() != expected {
				t.Errorf("at %v: %v, expected %s", now, err, expected)
			}
		})
	}
}

func TestWhyNamesTheFailedCondition(t *testing.T) {
	file, err := rules.Parse("r.yaml", []byte(`
rules:
  - id: r
    summary: s
    verdict: note
    in: container
    match: {message: [stopped, memory], exit_code: [137, 143]}
    any: [{reason: ^OOMKilled$}, {restarts: 3}]
    unless: {namespace: ^scratch-}
`))
	if err != nil {
		t.Fatal(err)
	}
	for expected, change := range map[string]func(*ci.Record){
		"":                              func(*ci.Record) {},
		"does not match `memory`":       func(r *ci.Record) { r.Message = "stopped" },
		"exit_code":                     func(r *ci.Record) { r.ExitCode = nil },
		"none of the alternatives":      func(r *ci.Record) { r.Restarts = 2 },
		"namespace matches `^scratch-`": func(r *ci.Record) { r.Namespace = "scratch-1" },
	} {
		t.Run(expected, func(t *testing.T) {
			rec := &ci.Record{Message: "out of memory, stopped", ExitCode: new(137), Restarts: 3}
			change(rec)
			if why := file.Rules[0].Why(rec); !strings.Contains(why, expected) || (why == "") != (expected == "") || file.Rules[0].Selects(rec) != (expected == "") {
				t.Errorf("got %q, expected %q", why, expected)
			}
		})
	}
}
