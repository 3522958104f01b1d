"""Each test meets one fault. faults_test.go has the expected verdicts, and stops the components."""

import os
import pathlib
import socket
import time

import pytest

fault = pytest.mark.fault


class TestHealthyControlPlane:
    def test_healthy(self, namespace):
        namespace.deploy_cart(size=1)

    @fault("FailedCreate")
    def test_missing_account(self, namespace):
        namespace.deploy(serviceAccountName="till-typo")

    @fault("FailedCreate")
    def test_missing_priority_class(self, namespace):
        namespace.deploy(priorityClassName="urgnet")

    @fault("ProvisioningFailed")
    def test_missing_storage_class(self, namespace):
        claim = {"storageClassName": "fats", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        namespace.create("persistentvolumeclaims", "ledger", spec=claim)
        namespace.deploy(volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "ledger"}}])

    @fault("Failed")
    def test_missing_secret(self, namespace):
        namespace.deploy(image="shop/needs-secret")

    @fault("Failed")
    def test_missing_image(self, namespace):
        namespace.deploy(image="shop/typo")

    @fault("FailedScheduling")
    def test_wrong_selector(self, namespace):
        namespace.deploy(nodeSelector={"disk": "sdd"})

    @fault("FailedCreate", labels={"pod-security.kubernetes.io/enforce": "restricted"})
    def test_pod_security(self, namespace):
        namespace.deploy()

    @fault("FailedCreate")
    def test_limit_range(self, namespace):
        namespace.create("limitranges", "limits", spec={"limits": [{"type": "Container", "max": {"memory": "1Gi"}}]})
        container = {"name": "app", "image": "shop/app", "resources": {"limits": {"memory": "2Gi"}}}
        namespace.create("jobs", "migrate", spec={"template": {"spec": {"restartPolicy": "Never", "containers": [container]}}})
        namespace.wait_until("jobs", "migrate", "is complete", lambda status: status.get("succeeded"))

    @fault("BackOff")
    def test_bad_argument(self, namespace):
        namespace.deploy(image="shop/bad-argument")

    @fault("InvalidSpec")
    def test_cart_invalid_spec(self, namespace):
        namespace.deploy_cart(size=-1)

    @fault("FailedCreate")
    def test_cart_missing_account(self, namespace):
        namespace.deploy_cart(size=1, serviceAccount="cart-typo")

    @fault("Failed")
    def test_registry_rate_limit(self, namespace):
        namespace.deploy(image="shop/rate-limited")

    @fault("FailedCreatePodSandBox")
    def test_pod_network(self, namespace):
        namespace.deploy(image="shop/no-network")

    @fault("FailedAttachVolume")
    def test_volume_attach(self, namespace):
        namespace.deploy(image="shop/no-volume")

    @fault("Failed")
    def test_runtime_stall(self, namespace):
        namespace.deploy(image="shop/stalled-runtime")

    @fault("SuccessfulCreate")
    def test_node_unreachable(self, namespace):
        condition = {"type": "Ready", "status": "Unknown", "reason": "NodeStatusUnknown", "message": "Kubelet stopped posting node status."}
        node = {"metadata": {"name": "node-b"}, "spec": {"unschedulable": True}, "status": {"conditions": [condition]}}
        namespace.send_request("POST", "api/v1/nodes", node)
        namespace.deploy(nodeName="node-b")

    @fault("FailedCreate", labels={"webhook": "down"})
    def test_platform_webhook_down(self, namespace):
        # A bound socket that does not listen refuses connections.
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            webhook = {
                "name": "webhook.cert-manager.io",
                "clientConfig": {"url": f"https://127.0.0.1:{closed.getsockname()[1]}/validate"},
                "namespaceSelector": {"matchLabels": {"webhook": "down"}},
                "rules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}],
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
            }
            configuration = {"metadata": {"name": "platform"}, "webhooks": [webhook]}
            namespace.send_request("POST", "apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", configuration)
            time.sleep(1)
            namespace.deploy()

    def test_application_hang(self, namespace):
        namespace.deploy()
        namespace.simulate_hang("deployments", "web-shop")

    def test_late_account_then_hang(self, namespace):
        namespace.create_deployment(serviceAccountName="late")
        namespace.wait_until("deployments", "web-shop", "reports the failure", lambda status: "FailedCreate" in str(status))
        namespace.create("serviceaccounts", "late")
        namespace.wait_for_deployment()
        namespace.simulate_hang("deployments", "web-shop")

    @fault("BackOff")
    def test_crash_loop(self, namespace):
        namespace.deploy(image="shop/crashing")

    @fault("FailedScheduling")
    def test_huge_request(self, namespace):
        namespace.deploy(container={"resources": {"requests": {"memory": "512Gi"}}})


class TestSchedulerAndOperatorDown:
    @fault("SuccessfulCreate")
    def test_scheduler_outage(self, namespace):
        namespace.deploy()

    @fault("")
    def test_operator_outage(self, namespace):
        namespace.deploy_cart(size=1)

    @fault("FailedCreate")
    def test_missing_runtime_class_during_outage(self, namespace):
        namespace.deploy(runtimeClassName="wsam")

    @fault("SuccessfulCreate")
    def test_other_scheduler_during_outage(self, namespace):
        namespace.deploy(schedulerName="batch")


class TestControllerManagerDown:
    @fault("")
    def test_controller_manager_outage(self, namespace):
        namespace.deploy()

    def test_hang_during_outage(self, namespace):
        namespace.create("pods", "web-probe", spec={"containers": [{"name": "app", "image": "shop/app"}]})
        namespace.wait_until("pods", "web-probe", "runs", lambda status: status.get("phase") == "Running")
        namespace.simulate_hang("pods", "web-probe")


class TestAPIServerRestart:
    @pytest.fixture
    def wait_for_recovery(self, namespace):
        yield
        for _ in range(240):
            try:
                namespace.send_request("GET", namespace.get_path("pods"))
                break
            except ConnectionError:
                time.sleep(0.5)
        # collect retries at most 2 s later.
        time.sleep(3)

    def test_api_server_restart(self, namespace, wait_for_recovery):
        namespace.create_deployment()
        pathlib.Path(os.environ["STATE_DIR"], "restart-requested").touch()
        namespace.wait_for_deployment()
