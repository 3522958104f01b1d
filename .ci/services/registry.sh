# shellcheck shell=bash disable=SC2154
# Two empty OCI registries: an open one at FLAKESIFT_TEST_REGISTRY, and one at
# FLAKESIFT_TEST_PRIVATE_REGISTRY for the user "reader" with the password "secret".

# The package would otherwise start its own registry, on every interface.
if ! command -v docker-registry >/dev/null && [ -d /run/systemd/system ]; then
  as_root systemctl mask docker-registry.service
fi
need_apt docker-registry apache2-utils
need_conda oras oras

# start_registry VARIABLE [CONFIGURATION] starts one and exports its address.
start_registry() {
  local port
  port=$(free_port)
  cat >"$scratch/$1.yml" <<EOF
version: 0.1
log: {level: error, accesslog: {disabled: true}}
storage: {filesystem: {rootdirectory: "$scratch/$1"}}
http: {addr: "127.0.0.1:$port"}
${2:-}
EOF
  docker-registry serve "$scratch/$1.yml" >"$scratch/$1.log" 2>&1 &
  on_exit "kill $!"
  wait_for_port "$port"
  export "$1=127.0.0.1:$port"
}

htpasswd -Bbn reader secret >"$scratch/htpasswd"
start_registry FLAKESIFT_TEST_REGISTRY
start_registry FLAKESIFT_TEST_PRIVATE_REGISTRY "auth: {htpasswd: {realm: test, path: \"$scratch/htpasswd\"}}"
