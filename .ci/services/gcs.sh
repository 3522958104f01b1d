# shellcheck shell=bash disable=SC2154
# An empty fake-gcs-server, at FLAKESIFT_TEST_GCS.

need_go github.com/fsouza/fake-gcs-server@v1.56.1

gcs_port=$(free_port)
export FLAKESIFT_TEST_GCS=http://127.0.0.1:$gcs_port
fake-gcs-server -scheme http -host 127.0.0.1 -port "$gcs_port" -external-url "$FLAKESIFT_TEST_GCS" \
  -backend memory -log-level error >"$scratch/gcs.log" 2>&1 &
on_exit "kill $!"
wait_for_port "$gcs_port"
