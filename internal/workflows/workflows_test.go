package workflows

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFilesMatchThisRepository(t *testing.T) {
	files, err := Plan{Watched: []Workflow{{Name: "CI", File: "ci.yml"}}, External: true, Ref: "main"}.RenderFiles()
	if err != nil || len(files) != 4 {
		t.Fatalf("got %d files and error %v, expected 4 files", len(files), err)
	}
	for _, file := range files {
		t.Run(file.Name, func(t *testing.T) {
			committed, err := os.ReadFile(filepath.Join("..", "..", Dir, file.Name))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(file.Text, string(committed)); diff != "" {
				t.Errorf("run flakesift init --workflow ci.yml --external --ref main --force (-expected +committed):\n%s", diff)
			}
		})
	}
}
