# shellcheck shell=bash
# The real pytest, Ginkgo and Playwright, through which the quarantine list's arguments are run.

need_apt python3-pytest python3-pytest-xdist
export FLAKESIFT_TEST_PYTHON=/usr/bin/python3

export FLAKESIFT_TEST_GINKGO_MODULE=$scratch/ginkgo
mkdir "$FLAKESIFT_TEST_GINKGO_MODULE"
go -C "$FLAKESIFT_TEST_GINKGO_MODULE" mod init shop.example/cart
go -C "$FLAKESIFT_TEST_GINKGO_MODULE" get -tool github.com/onsi/ginkgo/v2/ginkgo@v2.40.4
go -C "$FLAKESIFT_TEST_GINKGO_MODULE" get github.com/onsi/ginkgo/v2@v2.40.4

# The suite opens no page, so Playwright needs no browser.
npm install --silent --no-audit --no-fund --prefix "$scratch/playwright" @playwright/test@1.66.1
export FLAKESIFT_TEST_PLAYWRIGHT_MODULES=$scratch/playwright/node_modules
