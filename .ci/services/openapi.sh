# shellcheck shell=bash disable=SC2154
# GitHub's OpenAPI description. With its path exported, the fake GitHub checks
# every request and reply of every test against it.

openapi_version=24.0.0
FLAKESIFT_TEST_OPENAPI=$tools/openapi-$openapi_version.json
if [ ! -s "$FLAKESIFT_TEST_OPENAPI" ]; then
  command -v npm >/dev/null || need_apt npm
  # The package unpacks to hundreds of megabytes, of which one file is needed.
  npm pack --silent --pack-destination "$scratch" "@octokit/openapi@$openapi_version" >/dev/null
  tar -xzf "$scratch/octokit-openapi-$openapi_version.tgz" -C "$scratch" package/generated/api.github.com.json
  mv "$scratch/package/generated/api.github.com.json" "$FLAKESIFT_TEST_OPENAPI"
fi
export FLAKESIFT_TEST_OPENAPI
