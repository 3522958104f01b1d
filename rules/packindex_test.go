package rules

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/config"
)

var updateIndex = flag.Bool("update", false, "rewrite the pack index")

// buildPackIndex returns the index of a built-in file, with one entry on each line.
func buildPackIndex(t *testing.T, name string, content []byte) []byte {
	t.Helper()
	file, err := parse(name, content, true)
	if err != nil {
		t.Fatal(err)
	}
	var raw struct {
		Rules      []map[string]jsontext.Value `json:"rules"`
		Milestones []map[string]jsontext.Value `json:"milestones"`
	}
	if err := config.Decode(content, &raw); err != nil {
		t.Fatal(err)
	}
	formatEntries := func(values []map[string]jsontext.Value, getSelector func(i int) *Selector) string {
		var lines []string
		for i, value := range values {
			delete(value, "examples")
			entry := indexedEntry[map[string]jsontext.Value]{Value: value}
			for _, literal := range getSelector(i).Literals() {
				if literal.Fold {
					entry.FoldedLiterals = append(entry.FoldedLiterals, literal.Text)
				} else {
					entry.Literals = append(entry.Literals, literal.Text)
				}
			}
			line, err := json.Marshal(entry, json.Deterministic(true))
			if err != nil {
				t.Fatal(err)
			}
			lines = append(lines, "\n"+string(line))
		}
		return strings.Join(lines, ",")
	}
	return fmt.Appendf(nil, "{\"checksum\":%d,\"rules\":[%s\n],\"milestones\":[%s\n]}\n", crc32.ChecksumIEEE(content),
		formatEntries(raw.Rules, func(i int) *Selector { return &file.Rules[i].Selector }),
		formatEntries(raw.Milestones, func(i int) *Selector { return &file.Milestones[i].Selector }))
}

// TestPackIndex checks that each index in use agrees with its YAML. An edited file
// only loads more slowly, so a few may be out of date.
func TestPackIndex(t *testing.T) {
	const maxStaleCount = 3
	names, _ := fs.Glob(pack, "*.yaml") // the pattern is valid
	if *updateIndex {
		if err := errors.Join(os.RemoveAll("index"), os.Mkdir("index", 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	var stale []string
	for _, name := range names {
		content, _ := pack.ReadFile(name)
		expected := buildPackIndex(t, name, content)
		actual, _ := packIndexFiles.ReadFile(getPackIndexPath(name))
		switch _, isUsed := readPackIndex(name, content); {
		case *updateIndex:
			if err := os.WriteFile(getPackIndexPath(name), expected, 0o644); err != nil {
				t.Fatal(err)
			}
		case !isUsed:
			stale = append(stale, name)
		case !bytes.Equal(actual, expected):
			t.Errorf("the index of %s differs from the file; run `go generate ./rules`", name)
		}
	}
	if len(stale) > maxStaleCount {
		t.Errorf("the indexes of %v are out of date; run `go generate ./rules`", stale)
	}
}

func TestLoadFromIndexMatchesYAML(t *testing.T) {
	describe := func(options Options) (descriptions []string) {
		set, err := Load(options)
		if err != nil {
			t.Fatal(err)
		}
		for _, rule := range set.Rules {
			rule.Examples = Examples{}
			encoded, err := json.Marshal(rule)
			if err != nil {
				t.Fatal(err)
			}
			descriptions = append(descriptions, fmt.Sprint(string(encoded), rule.File, rule.Builtin))
			for _, literal := range rule.Literals() {
				descriptions = append(descriptions, fmt.Sprint(rule.ID, literal))
			}
		}
		slices.Sort(descriptions)
		return descriptions
	}
	if diff := cmp.Diff(describe(Options{}), describe(Options{OmitExamples: true})); diff != "" {
		t.Errorf("rules (-YAML +index):\n%s", diff)
	}
}
