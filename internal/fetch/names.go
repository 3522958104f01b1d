package fetch

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// maxPathElementBytes leaves room below the 255 bytes that file systems take.
	maxPathElementBytes = 240
	// maxSlugBytes keeps paths short enough for Windows.
	maxSlugBytes = 60
)

// getJobDirectoryName returns a name that is stable for the same job and unique among usedNames.
func getJobDirectoryName(job ci.Job, usedNames map[string]bool) string {
	words := strings.FieldsFunc(strings.ToLower(job.Name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	if slug = slug[:min(len(slug), maxSlugBytes)]; slug == "" {
		slug = "job"
	}
	for repeat := 0; ; repeat++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q%d %d", []string{job.Repo, job.Name, job.Run, job.ID, job.URL}, job.Attempt, repeat))
		if name := fmt.Sprintf("%s-%x", slug, sum[:5]); !usedNames[name] {
			usedNames[name] = true
			return name
		}
	}
}

// sanitizePath returns a relative path that this system can create, that is not a manifest's name,
// and that local.FindSources does not skip.
func sanitizePath(name string) string {
	elements := strings.Split(path.Clean("/" + name)[1:], "/")
	for i, element := range elements {
		element = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) || r == '\\' || runtime.GOOS == "windows" && strings.ContainsRune(`<>:"|?*`, r) {
				return '_'
			}
			return r
		}, element)
		// The end is kept, because it has the extension.
		element = strings.ToValidUTF8(element[max(0, len(element)-maxPathElementBytes):], "_")
		normalized := strings.ToLower(strings.TrimRight(element, ". "))
		if normalized == ci.ManifestName || normalized == ".git" || normalized == workDir || !filepath.IsLocal(element) {
			element = "_" + element
		}
		elements[i] = element
	}
	return strings.Join(elements, "/")
}
