# shellcheck shell=bash disable=SC2154 # tools comes from .ci/lib.sh
# Installs a Kubernetes control plane and pytest-xdist. The fault suite starts the
# servers on loopback itself, because it stops them to inject outages, and because
# an idle control plane would take CPU from the other tests.

need_conda etcd etcd
need_conda kube-apiserver kubernetes-server
for component in kube-controller-manager kube-scheduler; do
  command -v "$component" >/dev/null || ln -sf "$tools/conda/kube-apiserver/bin/$component" "$tools/bin/$component"
done

need_apt python3-pytest-xdist
export FLAKESIFT_TEST_PYTHON=/usr/bin/python3
