// Package faultsuite tests collect and the diagnosis against a real Kubernetes
// control plane. It injects faults under a pytest-xdist suite, and compares each
// verdict with the fault. The tests need the build tag "integration", and the
// programs that .ci/services/kubernetes.sh installs.
package faultsuite
