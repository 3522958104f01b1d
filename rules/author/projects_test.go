package author_test

import (
	"slices"
	"testing"

	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/rules"
	"github.com/flakesift/flakesift/rules/author"
)

const projects = "../../docs/examples/"

func loadTestsConfig(t *testing.T, project string) config.Tests {
	t.Helper()
	settings, err := config.Load(projects + project + "/config.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return settings.Tests
}

func TestExampleProjectRulesPassTestAndLint(t *testing.T) {
	for _, project := range []string{"kserve", "maas"} {
		set := loadRules(t, rules.Options{Dirs: []string{projects + project + "/rules"}})
		examples, problems := author.Test(set, author.ListUserRules(set))
		if examples == 0 {
			t.Errorf("%s has no examples", project)
		}
		for _, problem := range append(problems, author.Lint(set, author.ListUserRules(set))...) {
			t.Error(problem)
		}
	}
}

func TestKServeConfigDerivesNamespaces(t *testing.T) {
	const (
		service = "e2e-test-llm-inference-service-"
		timeout = "router-custom-route-timeout-pd-scheduler-managed-workload-pd-cpu-model-fb-opt-125m]"
	)
	tests := loadTestsConfig(t, "kserve")
	for name, expected := range map[string]string{
		"test_llm_inference_service[" + timeout:                                                 service + "d73d44f4",
		"test_llm_inference_service[cluster_cpu-cluster_single_node-" + timeout:                 service + "d73d44f4",
		"test_llm_inference_service[router-managed-workload-llmd-simulator0]":                   service + "350756ca",
		"test_llm_inference_service[router-managed-workload-llmd-simulator1]":                   service + "84370a53",
		"test_llm_inference_service[router-managed-workload-llmd-simulator2]":                   service + "62fead0b",
		"test_llm_inference_service[router-managed-workload-llmd-simulator-model-qwen2.5-0.5b]": service + "aae51b37",
		"test_prestop_hook[router-managed-workload-single-cpu-model-fb-opt-125m]":               "e2e-test-prestop-hook-22727e61",
		"test_well_known_config_deletion_blocked_by_implicit_reference":                         "e2e-test-well-known-config-deletion-blocked-by-implici-6b767e7b",
	} {
		if actual, _ := tests.UsedBy(name); !slices.Equal(actual, []string{expected}) {
			t.Errorf("%s: got %v, expected %s", name, actual, expected)
		}
	}
	if _, actual := tests.UsedBy("test_canary_rollback"); !slices.Equal(actual, []string{"isvc-canary-rollback"}) {
		t.Errorf("test_canary_rollback uses %v", actual)
	}
}

func TestMaaSConfigRemovesXdistGroup(t *testing.T) {
	tests := loadTestsConfig(t, "maas")
	for name, expected := range map[string]string{
		"test_revoke[premium]@api_keys": "test_revoke[premium]",
		"test_login[dev@shop.example]":  "test_login[dev@shop.example]",
	} {
		if actual := tests.Cleaned(name); actual != expected {
			t.Errorf("%s became %s, expected %s", name, actual, expected)
		}
	}
}
