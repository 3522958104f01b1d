# shellcheck shell=bash
# The HTML reports are opened in Chromium, which each test starts for itself.

command -v chromium >/dev/null || need_apt chromium fonts-dejavu-core
FLAKESIFT_TEST_CHROMIUM=$(command -v chromium)
export FLAKESIFT_TEST_CHROMIUM
