package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/setup"
	"github.com/flakesift/flakesift/internal/workflows"
	"github.com/flakesift/flakesift/report"
)

// remoteFileTimeout bounds init's wait for a remote pipeline, without which it still succeeds.
const remoteFileTimeout = 10 * time.Second

// InitOptions configure Init.
type InitOptions struct {
	// Dir is any directory of the repository.
	Dir string
	// WorkflowNames, if any, are the names or files of the workflows to watch.
	WorkflowNames []string
	// Sources are further Konflux pipelines and Prow jobs for the nightly workflow.
	Sources []string
	// External adds the workflow for Konflux and Prow, even if the repository has none of their files.
	External bool
	Rerun    bool
	// Ref is the tag, commit or branch of the action.
	Ref string
	// Force replaces workflow files that differ. It never replaces the configuration.
	Force bool
}

// Init writes the workflows and the configuration that fit a repository's CI files, and prints its choices.
func (p *Pipeline) Init(ctx context.Context, o InitOptions) error {
	root, err := setup.FindRoot(o.Dir)
	if err != nil {
		return err
	}
	inspection, err := setup.Inspect(ctx, setup.Options{Files: os.DirFS(root), WorkflowNames: o.WorkflowNames, Sources: o.Sources, ReadRemoteFile: p.readGitHubFile})
	if err != nil {
		return err
	}
	view := report.NewView(describeDecisions(inspection.Decisions)...)
	plan := workflows.Plan{Watched: inspection.Watched, Sources: inspection.Sources, External: o.External || inspection.HasExternalCI, Rerun: o.Rerun, Ref: o.Ref}
	if len(plan.Watched) == 0 && !plan.External {
		return errors.Join(p.print(view),
			fmt.Errorf("found no test workflow in %s/%s: name one with --workflow, or give --external for Konflux or Prow", root, workflows.Dir))
	}
	files, err := plan.RenderFiles()
	if err != nil {
		return err
	}
	var written report.Table
	nextStep := "No file was changed."
	addRow := func(name string, status setup.WriteStatus, keptText string) {
		written.Rows = append(written.Rows, describeWrite(name, status, keptText))
		if status == setup.Written {
			nextStep = "Commit these files. They take effect once they are on the default branch."
		}
	}
	for _, file := range files {
		name := path.Join(workflows.Dir, file.Name)
		status, err := setup.WriteFile(root, name, file.Text, o.Force)
		if err != nil {
			return err
		}
		addRow(name, status, "differs, and is kept; --force replaces it")
	}
	settings := inspection.FormatSettings()
	status, err := setup.WriteFile(root, DefaultConfigPath, setup.ConfigHeader+settings, false)
	if err != nil {
		return err
	}
	addRow(DefaultConfigPath, status, "exists, and is kept")
	view.Add("the files", 0, report.NewHeading("Files"), written)
	if settings != "" {
		title := map[bool]string{false: "Settings", true: "Settings to add to " + DefaultConfigPath}[status == setup.Kept]
		view.Add("the settings", 0, report.NewHeading(title), report.CodeBlock{Language: "yaml", Text: strings.TrimSpace(settings)})
	}
	view.Add("the next step", 0, report.Paragraph{report.Plain(nextStep)})
	return p.print(view)
}

func describeDecisions(decisions []setup.Decision) []report.Block {
	var blocks []report.Block
	for _, isSelected := range []bool{true, false} {
		var list report.List
		for _, d := range decisions {
			if d.Selected != isSelected {
				continue
			}
			label := path.Base(d.File)
			if d.Name != "" && d.Name != d.File {
				label = d.Name + " (" + label + ")"
			}
			list.Items = append(list.Items, report.Item{Text: report.Text{report.Bold(label), report.Plain(": " + d.Reason)}})
		}
		if len(list.Items) > 0 {
			blocks = append(blocks, report.NewHeading(map[bool]string{true: "Watching", false: "Left out"}[isSelected]), list)
		}
	}
	return blocks
}

func describeWrite(name string, status setup.WriteStatus, keptText string) []report.Text {
	outcome := map[setup.WriteStatus]report.Span{setup.Written: report.Good("written"), setup.UpToDate: report.Dim("up to date"), setup.Kept: report.Warning(keptText)}
	return report.Cells(report.Plain(name), outcome[status])
}

// readGitHubFile reads a file of another repository. It contacts only the configured GitHub server.
func (p *Pipeline) readGitHubFile(ctx context.Context, repositoryURL, revision, file string) ([]byte, error) {
	client, err := ghclient.New(ghclient.Options{Getenv: p.Getenv, Log: p.Log})
	if err != nil {
		return nil, err
	}
	fullName, isOnServer := strings.CutPrefix(strings.TrimSuffix(repositoryURL, ".git"), client.Host.Server+"/")
	owner, name, _ := strings.Cut(fullName, "/")
	if !isOnServer || name == "" {
		return nil, fmt.Errorf("%s is not a repository on %s", repositoryURL, client.Host.Server)
	}
	ctx, cancel := context.WithTimeout(ctx, remoteFileTimeout)
	defer cancel()
	content, _, _, err := client.Repositories.GetContents(ctx, owner, name, file, &github.RepositoryContentGetOptions{Ref: revision})
	if err != nil {
		return nil, client.Explain(err, "contents: read")
	} else if content == nil {
		return nil, fmt.Errorf("%s is a directory", file)
	}
	text, err := content.GetContent()
	return []byte(text), err
}
