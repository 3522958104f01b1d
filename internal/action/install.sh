#!/usr/bin/env bash
# Finds the binary that action.yml runs: the input, or else the checksummed release
# of the action's commit. Without either, it outputs what the build steps need.
set -euo pipefail

set_output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }
fail() {
  echo "::error title=flakesift::$1" >&2
  exit 1
}
download() { curl --fail --silent --show-error --location --retry 3 --connect-timeout 20 --max-time 300 "$@"; }
if command -v sha256sum >/dev/null; then sha256=(sha256sum); else sha256=(shasum -a 256); fi

# find_release_tag prints the vX.Y.Z tag on the commit that ACTION_REF names, if any.
# It reads git's ref advertisement, which needs neither git nor a token.
find_release_tag() {
  if [[ $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
    echo "$ACTION_REF"
    return
  fi
  download "$ACTION_SERVER/$ACTION_REPOSITORY.git/info/refs?service=git-upload-pack" | tr '\0' ' ' | awk -v ref="$ACTION_REF" '
    # The ^{} line of an annotated tag follows its own, and has the commit.
    { name = $2; sub(/\^\{\}$/, "", name); commits[name] = substr($1, length($1) - 39) }
    END {
      commit = ref
      if (("refs/heads/" ref) in commits) commit = commits["refs/heads/" ref]
      if (("refs/tags/" ref) in commits) commit = commits["refs/tags/" ref]
      for (name in commits)
        if (commits[name] == commit && name ~ /^refs\/tags\/v[0-9]+\.[0-9]+\.[0-9]+/ && (tag == "" || name !~ /-/)) tag = name
      print substr(tag, length("refs/tags/") + 1)
    }'
}

# has_usable_go succeeds if go is 1.21 or later, which downloads the toolchain that go.mod names.
has_usable_go() {
  [[ $(cd "$RUNNER_TEMP" && GOTOOLCHAIN=local GOFLAGS=-mod=mod go version 2>/dev/null) =~ go1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 21))
}

# hash_source prints a digest of the files that the binary is built from.
hash_source() {
  (cd "$GITHUB_ACTION_PATH" && find go.mod go.sum analyze cmd internal report rules -name testdata -prune -o -type f \
    -exec "${sha256[@]}" {} +) | LC_ALL=C sort | "${sha256[@]}" | cut -c 1-32
}

if [ -n "${BINARY:-}" ]; then
  binary=$(command -v -- "$BINARY") || fail "the input binary is not an executable file"
  set_output binary "$binary"
  exit
fi

case $RUNNER_OS in
  Windows) os=windows format=zip name=flakesift.exe ;;
  macOS) os=darwin format=tar.gz name=flakesift ;;
  *) os=linux format=tar.gz name=flakesift ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) arch= ;;
esac
archive=flakesift_${os}_$arch.$format

# Inside another composite action, ACTION_REPOSITORY and ACTION_REF are that action's.
url=${RELEASE_URL:-}
if [[ -z $url && -n ${ACTION_REF:-} && ${ACTION_REPOSITORY:-} == */flakesift ]] && tag=$(find_release_tag) && [ -n "$tag" ]; then
  url=$ACTION_SERVER/$ACTION_REPOSITORY/releases/download/$tag
fi

directory=$(mktemp -d "$RUNNER_TEMP/flakesift-bin.XXXXXX")
if [ -n "$url" ] && [ -n "$arch" ] && download --output "$directory/checksums.txt" "${url%/}/checksums.txt" &&
  download --output "$directory/$archive" "${url%/}/$archive"; then
  expected=$(tr -d '\r' <"$directory/checksums.txt" | awk -v file="$archive" '$2 == file { print $1 }')
  actual=$("${sha256[@]}" <"$directory/$archive")
  [ "${actual%% *}" = "$expected" ] || fail "the SHA-256 of $archive does not match checksums.txt, so it is not run"
  if [ "$format" = zip ]; then
    (cd "$directory" && unzip -q "$archive" "$name")
  else
    tar -xzf "$directory/$archive" -C "$directory" "$name"
  fi
else
  echo "This commit has no release binary, so flakesift is built from source, or restored from the cache."
  key=flakesift-binary-$RUNNER_OS-$RUNNER_ARCH-$(hash_source)
  # The cache matches an entry by its path too, so the path must be constant.
  directory=$RUNNER_TEMP/$key
  set_output cache-key "$key"
  has_usable_go || set_output needs-go true
fi
set_output binary "$directory/$name"
