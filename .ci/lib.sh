# shellcheck shell=bash
# What .ci/run and the scripts in .ci/services share: a scratch directory,
# clean-up, installers and ports.

scratch=$(mktemp -d)
chmod 755 "$scratch"
tools=${XDG_CACHE_HOME:-$HOME/.cache}/flakesift-ci
mkdir -p "$tools/bin"
export PATH="$tools/bin:$PATH"

exit_commands=()

# on_exit COMMAND runs COMMAND when the script ends, the latest first.
on_exit() { exit_commands=("$1" "${exit_commands[@]}"); }

clean_up() {
  for command in "${exit_commands[@]}"; do eval "$command" || true; done
  rm -rf "$scratch"
}
trap clean_up EXIT

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# need_apt PACKAGE... installs the Debian packages that are missing.
need_apt() {
  local package missing=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} = 0 ] && return
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_conda PROGRAM PACKAGE installs a conda-forge package unless PROGRAM is on PATH.
need_conda() {
  command -v "$1" >/dev/null && return
  command -v micromamba >/dev/null || { echo "install $1, or micromamba so that this script can" >&2; return 1; }
  micromamba create -y -q -p "$tools/conda/$1" -c conda-forge "$2"
  ln -sf "$tools/conda/$1/bin/$1" "$tools/bin/$1"
}

# need_go PACKAGE@VERSION builds a Go program. One on PATH may predate this Go.
need_go() { GOBIN=$tools/bin go install "$1"; }

listening() { (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# free_port prints a loopback port, below the ephemeral range, that nothing uses.
free_port() {
  local port
  while port=$((10000 + RANDOM % 10000)); grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6; do :; done
  echo "$port"
}

# wait_for_port PORT waits up to a minute for a server on loopback.
wait_for_port() {
  for _ in $(seq 300); do
    listening "$1" && return
    sleep 0.2
  done
  echo "nothing listens on port $1" >&2
  return 1
}
