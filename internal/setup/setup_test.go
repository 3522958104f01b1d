package setup

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/config"
)

type fileTexts map[string]string

func (f fileTexts) toFS() fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range f {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestFindInScript(t *testing.T) {
	files := fileTexts{
		"Makefile":         "verify: lint unit ## all checks\nlint:\n\tgolangci-lint run\nunit:\n\t@CGO_ENABLED=0 $(GO) test ./...\nloop: loop\n",
		"web/package.json": `{"scripts": {"ci": "npm run build && vitest run", "build": "tsc"}}`,
		"hack/verify.sh":   "#!/bin/sh\n./hack/verify.sh\npython -m pytest\n",
	}.toFS()
	for script, expected := range map[string]bool{
		"uv run pytest test/e2e":                    true,
		"TAG=${{ github.sha }} go test \\\n ./...":  true,
		"go run example.com/ginkgo/v2/ginkgo@v2 -r": true,
		"./mvnw -B verify":                          true,
		"./gradlew :app:integrationTest":            true,
		"bash -c 'bundle exec rspec'":               true,
		"yarn playwright test":                      true,
		"./test/scripts/run-e2e-tests.sh":           true,
		"kind create cluster":                       true,
		"make verify":                               true,
		"cd web && npm run ci":                      true,
		"hack/verify.sh":                            true,

		"docker buildx build . --file test.Dockerfile":                  false,
		"if [ -f docker-compose.test.yml ]; then docker compose up; fi": false,
		"test -z \"$(git status --porcelain)\"":                         false,
		"pip install pytest":                                            false,
		"npm install jest":                                              false,
		"mvn package -DskipTests":                                       false,
		"# go test ./...":                                               false,
		"echo \"run it; go test ./...\"":                                false,
		"./test/scripts/build-images.sh":                                false,
		"make lint loop":                                                false,
		"npm --prefix web run build":                                    false,
		"output=./cart_test.sh":                                         false,
	} {
		t.Run(script, func(t *testing.T) {
			if evidence := newTestFinder(files).findInScript(script, "."); (evidence != "") != expected {
				t.Errorf("evidence is %q, expected some: %t", evidence, expected)
			}
		})
	}
}

func listReasons(in *Inspection) map[string]string {
	reasons := map[string]string{}
	for _, d := range in.Decisions {
		reasons[d.Name] = map[bool]string{true: "+ ", false: "- "}[d.Selected] + d.Reason
	}
	return reasons
}

func TestInspectActions(t *testing.T) {
	const dir = ".github/workflows/"
	files := fileTexts{
		dir + "suite.yml":                  "\ufeffname: Suite\r\non: {schedule: [{cron: '0 0 * * *'}]}\r\njobs: {run: {uses: ./.github/workflows/shared.yml}}\r\n",
		dir + "shared.yml":                 "name: Shared\non: workflow_call\njobs: {run: {steps: [{uses: ./.github/actions/run}]}}",
		".github/actions/run/action.yml":   "runs: {steps: [{run: cargo test}]}",
		dir + "install.yaml":               "on: [pull_request]\njobs: {run: {steps: [{uses: helm/kind-action@v1}]}}",
		dir + "publish.yml":                "name: Publisher\non: pull_request\njobs: {test: {steps: [{name: Run tests, run: docker build .}]}}",
		dir + "release.yml":                "name: Release\non: {push: {tags: ['v*']}}\njobs: {run: {steps: [{run: go test}]}}",
		dir + "rerun.yml":                  "name: Rerun\non: issue_comment\njobs: {run: {if: \"contains(github.event.comment.body, '/rerun-all')\"}}",
		dir + "flakesift.yml":              "on: push\njobs: {run: {steps: [{run: go test}]}}",
		dir + "archive/old-but-nested.yml": "on: push\njobs: {run: {steps: [{run: go test}]}}",
	}
	in, err := Inspect(t.Context(), Options{Files: files.toFS()})
	if err != nil {
		t.Fatal(err)
	}
	expected := map[string]string{
		"Suite":              "+ runs `cargo test`",
		dir + "install.yaml": "+ starts a cluster with helm/kind-action",
		"Shared":             "- runs only on workflow_call",
		"Publisher":          "- no step runs tests",
		"Release":            "- runs only on tag",
		"Rerun":              "- runs only on issue_comment",
	}
	if diff := cmp.Diff(expected, listReasons(in)); diff != "" {
		t.Errorf("decisions (-expected +actual):\n%s", diff)
	}
	if len(in.Watched) != 2 || in.RerunCommands["actions"] != "/rerun-all" {
		t.Errorf("watched %v with rerun commands %v, expected two workflows and /rerun-all", in.Watched, in.RerunCommands)
	}

	in, err = Inspect(t.Context(), Options{Files: files.toFS(), WorkflowNames: []string{"Publisher", "publish.yml"}})
	if err != nil || len(in.Watched) != 1 || in.Watched[0].File != "publish.yml" {
		t.Errorf("by name, watched %v with error %v, expected only publish.yml", in.Watched, err)
	}
}

func TestInspectReportsUnreadableFiles(t *testing.T) {
	in, err := Inspect(t.Context(), Options{Files: fileTexts{".github/workflows/a.yml": "name: [", ".tekton/a.yaml": "kind: [", ".prow.yaml": "presubmits: 1"}.toFS()})
	if err != nil || len(in.Decisions) != 3 {
		t.Fatalf("got %+v and error %v, expected three decisions", in, err)
	}
	for _, d := range in.Decisions {
		if d.Selected || !strings.HasPrefix(d.Reason, "cannot be read: ") {
			t.Errorf("%s: reason is %q", d.File, d.Reason)
		}
	}
}

func TestInspectExternalCI(t *testing.T) {
	const remoteRun = `kind: PipelineRun
metadata:
  name: shop-group
  labels: {pipelines.appstudio.openshift.io/type: test}
  annotations: {pipelinesascode.tekton.dev/on-comment: "^/group-test"}
spec:
  pipelineRef:
    params: [{name: url, value: "https://git.example/acme/pipelines.git"}, {name: revision, value: main}, {name: pathInRepo, value: e2e.yaml}]
---
kind: PipelineRun
metadata: {name: shop-on-pull-request}
spec:
  params:
  - name: revision
    value: {{ revision }}
  - name: output-image
    value: registry.example/acme/shop:pr-{{revision}}
`
	const prowJobs = `presubmits:
- name: pull-shop-unit
  decoration_config: {gcs_configuration: {bucket: acme-prow}}
  spec: {containers: [{command: [runner.sh], args: [make, test]}]}
- name: pull-shop-verify
  spec: {containers: [{command: [make, verify]}]}
`
	for name, c := range map[string]struct {
		files           fileTexts
		remotePipeline  string
		expectedSources []string
		allowed, denied string
		expectedCommand string
	}{
		"remote pipeline": {
			files:           fileTexts{".tekton/runs.yaml": remoteRun},
			remotePipeline:  "kind: Pipeline\nspec: {params: [{name: oci-artifacts-repo, default: registry.example/acme/artifacts}]}",
			expectedSources: []string{"oci://registry.example/acme/artifacts:shop-group"},
			allowed:         "oci://registry.example/acme/artifacts", denied: "oci://registry.example/acme/shop", expectedCommand: "/group-test",
		},
		"unreachable pipeline": {
			files:   fileTexts{".tekton/runs.yaml": remoteRun},
			allowed: "oci://registry.example/acme/artifacts", denied: "oci://registry.example/other/artifacts", expectedCommand: "/group-test",
		},
		"Prow": {
			files:           fileTexts{".prow.yaml": prowJobs},
			expectedSources: []string{"gs://acme-prow/pr-logs/directory/pull-shop-unit"},
			allowed:         "gs://acme-prow/logs", denied: "gs://other/logs", expectedCommand: config.Retest,
		},
	} {
		t.Run(name, func(t *testing.T) {
			in, err := Inspect(t.Context(), Options{Files: c.files.toFS(), ReadRemoteFile: func(_ context.Context, url, revision, path string) ([]byte, error) {
				if c.remotePipeline == "" || url+" "+revision+" "+path != "https://git.example/acme/pipelines.git main e2e.yaml" {
					return nil, errors.New("not found")
				}
				return []byte(c.remotePipeline), nil
			}})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.expectedSources, in.Sources); diff != "" {
				t.Errorf("sources (-expected +actual):\n%s", diff)
			}
			var settings config.Config
			if err := config.Decode([]byte(ConfigHeader+in.FormatSettings()), &settings); err != nil {
				t.Fatal(err)
			}
			if !settings.Fetch.Allows(c.allowed) || !settings.Fetch.Allows(config.DefaultHosts()[0]) || settings.Fetch.Allows(c.denied) {
				t.Errorf("hosts are %q, expected the defaults and %s, and not %s", settings.Fetch.Hosts, c.allowed, c.denied)
			}
			if command := settings.Publish.RerunCommand("konflux"); command != c.expectedCommand {
				t.Errorf("rerun command is %q, expected %q", command, c.expectedCommand)
			}
		})
	}
}

func TestConfigHeaderAloneIsValid(t *testing.T) {
	if err := config.Decode([]byte(ConfigHeader), &config.Config{}); err != nil {
		t.Error(err)
	}
}

func FuzzInspect(f *testing.F) {
	f.Add("on: push\njobs: {run: {steps: [{run: make all}]}}")
	f.Add("kind: PipelineRun\nmetadata: {name: e2e}\nspec: {params: [{name: oci, value: a.example/b/c}]}")
	f.Add("presubmits: [{name: e2e, decoration_config: {gcs_configuration: {bucket: b}}}]")
	f.Fuzz(func(t *testing.T, text string) {
		files := fileTexts{".github/workflows/a.yml": text, ".tekton/a.yaml": text, ".prow.yaml": text, "Makefile": text}
		in, err := Inspect(t.Context(), Options{Files: files.toFS(), ReadRemoteFile: func(context.Context, string, string, string) ([]byte, error) { return []byte(text), nil }})
		if err != nil {
			t.Fatal(err)
		}
		if err := config.Decode([]byte(in.FormatSettings()), &config.Config{}); err != nil {
			t.Errorf("the settings do not parse: %v", err)
		}
	})
}
