package mcp

import (
	"context"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/query"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/report"
)

// addTools registers every tool.
func (s *Server) addTools(server *sdk.Server) {
	newTool := func(name string, usesNetwork bool, description string) *sdk.Tool {
		return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: &usesNetwork}}
	}
	s.addTool(server, newTool("classify", true,
		"Give each failure of a CI job a verdict (regression, broken, flake or unknown), with its reason and evidence."), s.classify)
	s.addTool(server, newTool("explain", true,
		"Show how a failure got its verdict: the decision steps, the model's features, the rules that matched or nearly did, and a timeline."), s.explain)
	s.addTool(server, newTool("search_history", false,
		"Find an error in the stored history: how often, in which tests and runs, and since when."), s.searchHistory)
	s.addTool(server, newTool("get_test_history", false,
		"Show a test's failure rate, its causes, and each break with its last good, first bad and fixing commit."), s.getTestHistory)
	s.addTool(server, newTool("get_flake_report", false,
		"Rank the causes of a period's failures from history, with what is failing now and what to fix first."), s.getFlakeReport)
}

type classifyArguments struct {
	Sources []string `json:"sources" jsonschema:"Local files, directories or archives of a job, or the URL of a GitHub run, job or PR, a Prow build, or a gs://, s3:// or oci:// artifact"`
	Job     string   `json:"job,omitempty" jsonschema:"The job's name in history, for local files"`
}

func (s *Server) newInputOptions(arguments classifyArguments) (pipeline.InputOptions, error) {
	source, err := s.newSourceOptions(arguments.Sources)
	source.Facts.Name = arguments.Job
	return pipeline.InputOptions{Project: s.Project, Source: source}, err
}

func (s *Server) classify(ctx context.Context, p *pipeline.Pipeline, arguments classifyArguments) (*analyze.Report, error) {
	input, err := s.newInputOptions(arguments)
	if err != nil {
		return nil, err
	}
	result, err := p.Classify(ctx, pipeline.ClassifyOptions{InputOptions: input, ReadOnly: true})
	if err != nil {
		return nil, err
	}
	// A shortened reply keeps the first jobs, so those that did not pass go first.
	slices.SortStableFunc(result.Jobs, func(a, b analyze.Job) int { return b.Verdict.Compare(a.Verdict) })
	if result.Verdict != ci.Pass && len(result.Jobs) > 1 {
		result = result.WithJobs(result.Jobs) // recomputes the causes' positions
		report.AddNextSteps(result, s.Redactor.Lines(input.Source.SanitizeRefs()))
	}
	return result, nil
}

type explainArguments struct {
	classifyArguments
	Test string `json:"test,omitempty" jsonschema:"The test's name, or a substring of it. The default is every failure"`
}

// explanations wraps the verb's array, because structured content is an object in older protocol versions.
type explanations struct {
	Explanations []analyze.Explanation `json:"explanations"`
}

func (s *Server) explain(ctx context.Context, p *pipeline.Pipeline, arguments explainArguments) (explanations, error) {
	input, err := s.newInputOptions(arguments.classifyArguments)
	if err != nil {
		return explanations{}, err
	}
	result, err := p.Explain(ctx, pipeline.ExplainOptions{InputOptions: input, Test: arguments.Test})
	return explanations{result}, err
}

type historyArguments struct {
	Job   string `json:"job,omitempty" jsonschema:"Only this job"`
	Repo  string `json:"repo,omitempty" jsonschema:"Only the repository OWNER/NAME"`
	Since string `json:"since,omitempty" jsonschema:"Only runs since an age such as 36h, 14d or 2w, or a date"`
}

func (s *Server) newHistoryOptions(arguments historyArguments) (pipeline.HistoryQueryOptions, error) {
	since, err := parseTime("since", arguments.Since)
	return pipeline.HistoryQueryOptions{Project: s.Project, Job: arguments.Job, Repo: arguments.Repo, Since: since}, err
}

type searchArguments struct {
	Text    string `json:"text" jsonschema:"A literal to find in failure messages, in any letter case"`
	Similar bool   `json:"similar,omitempty" jsonschema:"Treat text as a pasted error, and find failures with the same cause"`
	Regex   bool   `json:"regex,omitempty" jsonschema:"Treat text as a regular expression in RE2 syntax"`
	Test    string `json:"test,omitempty" jsonschema:"Only tests whose name contains this"`
	historyArguments
}

func (s *Server) searchHistory(ctx context.Context, p *pipeline.Pipeline, arguments searchArguments) (*query.SearchResult, error) {
	options, err := s.newHistoryOptions(arguments.historyArguments)
	if err != nil {
		return nil, err
	}
	return p.SearchHistory(ctx, pipeline.SearchOptions{HistoryQueryOptions: options,
		Text: arguments.Text, Similar: arguments.Similar, Regex: arguments.Regex, Test: arguments.Test})
}

type testHistoryArguments struct {
	Name string `json:"name" jsonschema:"The test's name, or a substring of it"`
	historyArguments
}

func (s *Server) getTestHistory(ctx context.Context, p *pipeline.Pipeline, arguments testHistoryArguments) (*query.TestHistories, error) {
	options, err := s.newHistoryOptions(arguments.historyArguments)
	if err != nil {
		return nil, err
	}
	return p.GetTestHistory(ctx, pipeline.TestHistoryOptions{HistoryQueryOptions: options, Name: arguments.Name})
}

type reportArguments struct {
	Since string `json:"since,omitempty" jsonschema:"The start of the period: an age such as 36h, 14d or 2w, or a date. The default is 14d"`
	Until string `json:"until,omitempty" jsonschema:"The end of the period, in the same form. The default is now"`
	Repo  string `json:"repo,omitempty" jsonschema:"OWNER/NAME, if the history holds several repositories"`
}

func (s *Server) getFlakeReport(ctx context.Context, p *pipeline.Pipeline, arguments reportArguments) (_ *trend.Report, err error) {
	options := pipeline.ReportOptions{Project: s.Project, Repo: arguments.Repo}
	if options.Since, err = parseTime("since", arguments.Since); err != nil {
		return nil, err
	}
	if options.Until, err = parseTime("until", arguments.Until); err != nil {
		return nil, err
	}
	return p.Report(ctx, options)
}

// parseTime parses the optional argument with the given name.
func parseTime(name, value string) (spec pipeline.TimeSpec, err error) {
	if value == "" {
		return spec, nil
	}
	if err := spec.Set(value); err != nil {
		return spec, fmt.Errorf("%s is %q: %w", name, value, err)
	}
	return spec, nil
}
