# shellcheck shell=bash
# actionlint checks every workflow, and act runs the real action.yml on this
# machine, against the fake GitHub.

need_conda actionlint actionlint=1.7.12
need_conda act act=0.2.87
# The Action uses jq to skip a passed run.
command -v jq >/dev/null || need_apt jq
FLAKESIFT_TEST_ACTIONLINT=$(command -v actionlint)
FLAKESIFT_TEST_ACT=$(command -v act)
export FLAKESIFT_TEST_ACTIONLINT FLAKESIFT_TEST_ACT
