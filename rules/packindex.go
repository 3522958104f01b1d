package rules

import (
	"embed"
	"encoding/json/v2"
	"hash/crc32"
	"path"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

//go:generate go test -run TestPackIndex -update

// packIndexFiles holds NAME.json for each NAME.yaml of the built-in pack.
//
//go:embed index/*.json
var packIndexFiles embed.FS

// packIndex is one file of the built-in pack, converted ahead of time. Parsing
// the YAML, and every pattern for its literals, would be most of a small job's
// time. An index that is out of date is ignored, so it never affects a result.
type packIndex[R, M any] struct {
	// Checksum is the CRC-32 of the YAML file.
	Checksum   uint32            `json:"checksum"`
	Rules      []indexedEntry[R] `json:"rules"`
	Milestones []indexedEntry[M] `json:"milestones"`
}

// indexedEntry is a rule without its examples, or a milestone, with its selector's literals.
type indexedEntry[T any] struct {
	Value          T        `json:"value"`
	Literals       []string `json:"literals,omitempty"`
	FoldedLiterals []string `json:"folded,omitempty"`
}

func (e *indexedEntry[T]) getLiterals() *[]pattern.Literal {
	var literals []pattern.Literal
	for _, text := range e.Literals {
		literals = append(literals, pattern.Literal{Text: text})
	}
	for _, text := range e.FoldedLiterals {
		literals = append(literals, pattern.Literal{Text: text, Fold: true})
	}
	return &literals
}

func getPackIndexPath(name string) string {
	return "index/" + strings.TrimSuffix(path.Base(name), ".yaml") + ".json"
}

// readPackIndex returns the rules of the built-in file with this name and content, if its index is up to date.
func readPackIndex(name string, content []byte) (file File, ok bool) {
	var index packIndex[*Rule, *Milestone]
	data, err := packIndexFiles.ReadFile(getPackIndexPath(name))
	if err != nil || json.Unmarshal(data, &index) != nil || index.Checksum != crc32.ChecksumIEEE(content) {
		return File{}, false
	}
	for _, entry := range index.Rules {
		entry.Value.File, entry.Value.Builtin, entry.Value.indexedLiterals = name, true, entry.getLiterals()
		file.Rules = append(file.Rules, entry.Value)
	}
	for _, entry := range index.Milestones {
		entry.Value.indexedLiterals = entry.getLiterals()
		file.Milestones = append(file.Milestones, entry.Value)
	}
	return file, true
}
