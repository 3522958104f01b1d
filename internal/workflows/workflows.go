// Package workflows owns the ready-to-copy workflow files, and fits them to a
// repository for flakesift init.
package workflows

import (
	"embed"
	"net/url"
	"strconv"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

//go:embed templates/*.yml
var templates embed.FS

// What the templates say, and init replaces.
const (
	exampleNames  = `["E2E"]`
	sourceIndent  = "            "
	exampleSource = sourceIndent + "${{ github.server_url }}/${{ github.repository }}/actions/workflows/e2e.yml\n"
	exampleUses   = "uses: flakesift/flakesift@main\n"
)

// Dir is where a repository keeps its workflows.
const Dir = ".github/workflows"

// Workflow is one of a repository's own workflows.
type Workflow struct {
	// Name is what workflow_run knows it by, and File its base name.
	Name, File string
}

var releaseTag = pattern.Lazy(`^v\d+\.\d+\.\d+$`)

// SelectRef returns the ref of the action that goes with a version of the binary.
func SelectRef(version string) string {
	if releaseTag().MatchString(version) {
		return version
	}
	return "main"
}

// Plan says which files to write, and for what.
type Plan struct {
	// Watched are the workflows whose runs are classified and ingested.
	Watched []Workflow
	// Sources are the Konflux and Prow jobs that the nightly workflow also ingests.
	Sources []string
	// External adds the workflow for Konflux and Prow.
	External bool
	Rerun    bool
	// Ref is the tag or branch of the action.
	Ref string
}

// File is a workflow file, named without its directory.
type File struct{ Name, Text string }

// RenderFiles returns the plan's workflow files.
func (p Plan) RenderFiles() ([]File, error) {
	var names, sources []string
	for _, w := range p.Watched {
		// The names are glob patterns to GitHub. YAML reads what Go quotes.
		names = append(names, strconv.Quote(strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "+", `\+`, "[", `\[`, "]", `\]`, "!", `\!`).Replace(w.Name)))
		sources = append(sources, strings.Replace(exampleSource, "e2e.yml", url.PathEscape(w.File), 1))
	}
	for _, source := range p.Sources {
		sources = append(sources, sourceIndent+source+"\n")
	}
	uses := strings.Replace(exampleUses, "main", p.Ref, 1)
	var files []File
	for _, template := range []struct {
		name     string
		isNeeded bool
		// rerun is what reruns add to the file.
		rerun []string
	}{
		{"flakesift.yml", len(p.Watched) > 0, []string{
			exampleUses, uses + "        with:\n          rerun: true\n          wait: true\n", "actions: read", "actions: write",
		}},
		{"flakesift-external.yml", p.External, []string{exampleUses, uses + "        with:\n          rerun: true\n"}},
		{"flakesift-manual.yml", true, nil},
		{"flakesift-nightly.yml", len(sources) > 0, nil},
	} {
		if !template.isNeeded {
			continue
		}
		text, err := templates.ReadFile("templates/" + template.name)
		if err != nil {
			return nil, err
		}
		changes := []string{exampleUses, uses, exampleNames, "[" + strings.Join(names, ", ") + "]", exampleSource, strings.Join(sources, "")}
		if p.Rerun {
			changes = append(template.rerun, changes...) // the first match wins
		}
		files = append(files, File{template.name, strings.NewReplacer(changes...).Replace(strings.ReplaceAll(string(text), "\r\n", "\n"))})
	}
	return files, nil
}
