package action

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/owners"
	"github.com/flakesift/flakesift/internal/pipeline"
)

const (
	// maxProjectFiles prevents a path that names a whole source tree from exhausting the rate limit.
	maxProjectFiles = 200
)

// fetchProject copies the default branch's rules and configuration to workDir. Both
// paths always exist, so that the pipeline never falls back on a PR's checkout.
func (a *action) fetchProject(ctx context.Context) (err error) {
	if a.workDir, err = os.MkdirTemp(a.pipeline.Getenv("RUNNER_TEMP"), "flakesift-"); err != nil {
		return err
	}
	rulesDir, configPath := filepath.Join(a.workDir, "rules"), filepath.Join(a.workDir, "config.yaml")
	a.project = pipeline.ProjectOptions{RuleDirs: []string{rulesDir}, ConfigPath: configPath}
	if err := errors.Join(os.Mkdir(rulesDir, 0o755), os.WriteFile(configPath, nil, 0o644)); err != nil {
		return err
	}
	remaining := maxProjectFiles
	for _, input := range []struct{ name, value, defaultValue, target string }{
		{"rules", a.rulesDir, pipeline.DefaultRulesDir, rulesDir}, {"config", a.configPath, pipeline.DefaultConfigPath, configPath},
	} {
		if input.value == "" {
			continue
		}
		err := a.copyTree(ctx, path.Clean(input.value), input.target, &remaining)
		isOptional := ghclient.Status(err) == http.StatusNotFound && path.Clean(input.value) == input.defaultValue
		if err != nil && !isOptional {
			return fmt.Errorf("the input %s, on the default branch: %w", input.name, err)
		}
	}
	return nil
}

// fetchCodeowners copies the default branch's CODEOWNERS to workDir, and returns its path, or "" if there is none.
func (a *action) fetchCodeowners(ctx context.Context) (string, error) {
	target, remaining := filepath.Join(a.workDir, "CODEOWNERS"), maxProjectFiles
	for _, source := range owners.StandardPaths() {
		if err := a.copyTree(ctx, source, target, &remaining); err == nil {
			return target, nil
		} else if ghclient.Status(err) != http.StatusNotFound {
			return "", err
		}
	}
	return "", nil
}

// copyTree copies a file, or the YAML files of a directory. Without a ref,
// GitHub serves the default branch.
func (a *action) copyTree(ctx context.Context, from, to string, remaining *int) error {
	if *remaining--; *remaining < 0 {
		return fmt.Errorf("the number of files and directories exceeds the limit of %d", maxProjectFiles)
	}
	file, entries, _, err := a.client.Repositories.GetContents(ctx, a.owner, a.repo, from, nil)
	if err != nil {
		return a.client.Explain(err, ghclient.ReadContents)
	}
	if file != nil {
		text, err := file.GetContent()
		if err != nil {
			return fmt.Errorf("%s: %w", from, err)
		}
		if info, err := os.Stat(to); err == nil && info.IsDir() {
			to = filepath.Join(to, path.Base(from))
		}
		return os.WriteFile(to, []byte(text), 0o644)
	}
	if err := os.MkdirAll(to, 0o755); err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.GetName()
		extension := strings.ToLower(path.Ext(name))
		if !filepath.IsLocal(name) || entry.GetType() != "dir" && extension != ".yaml" && extension != ".yml" {
			continue
		}
		// The status is dropped, so that a missing entry is not taken for a project without rules.
		if err := a.copyTree(ctx, path.Join(from, name), filepath.Join(to, name), remaining); err != nil {
			return errors.New(err.Error())
		}
	}
	return nil
}
