"""A minimal Kubernetes client, and a namespace that each test deletes when it ends."""

import json
import os
import secrets
import ssl
import time
import urllib.request

import pytest

# A wait that meets its fault fails after TIMEOUT_SECONDS. On a slow machine, it
# first allows the cluster up to MAX_WAIT_SECONDS to reach the faulty state.
TIMEOUT_SECONDS = 6
MAX_WAIT_SECONDS = 90
POLL_INTERVAL_SECONDS = 0.5
API_GROUPS = {"deployments": "apis/apps/v1", "jobs": "apis/batch/v1", "carts": "apis/shop.example/v1"}


def send_request(method, path, body=None):
    request = urllib.request.Request(
        f"{os.environ['API_URL']}/{path}",
        method=method,
        data=body and json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {os.environ['API_TOKEN']}", "Content-Type": "application/json"},
    )
    # The server on loopback has a self-signed certificate.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    try:
        with urllib.request.urlopen(request, context=context, timeout=30) as response:
            return json.load(response)
    except OSError as error:
        raise ConnectionError(f"{method} /{path}: {error}") from None


class Namespace:
    send_request = staticmethod(send_request)

    def __init__(self, fault_reason=None, labels=None):
        self.fault_reason = fault_reason
        self.name = f"e2e-{secrets.token_hex(4)}"
        send_request("POST", "api/v1/namespaces", {"metadata": {"name": self.name, "labels": labels}})
        self.create("serviceaccounts", "default")

    def get_path(self, plural):
        return f"{API_GROUPS.get(plural, 'api/v1')}/namespaces/{self.name}/{plural}"

    def create(self, plural, name, **fields):
        return send_request("POST", self.get_path(plural), {"metadata": {"name": name}, **fields})

    def create_deployment(self, image="shop/app", container=None, **pod_spec):
        """Every test uses the same name, so that only the namespace tells them apart."""
        spec = {"containers": [{"name": "app", "image": image, **(container or {})}], **pod_spec}
        template = {"metadata": {"labels": {"app": "web"}}, "spec": spec}
        self.create("deployments", "web-shop", spec={"selector": {"matchLabels": {"app": "web"}}, "template": template})

    def has_fault(self):
        """Returns whether the event or condition that the test is marked with has appeared."""
        if self.fault_reason == "":
            return True
        events = send_request("GET", self.get_path("events"))["items"]
        carts = send_request("GET", self.get_path("carts"))["items"]
        conditions = [condition for cart in carts for condition in cart.get("status", {}).get("conditions", [])]
        return any(item["reason"] == self.fault_reason for item in events + conditions)

    def wait_until(self, plural, name, description, condition):
        __tracebackhide__ = True
        deadline, has_fault = time.monotonic() + MAX_WAIT_SECONDS, False
        while not condition(send_request("GET", f"{self.get_path(plural)}/{name}").get("status", {})):
            if not has_fault and self.fault_reason is not None and self.has_fault():
                deadline, has_fault = time.monotonic() + TIMEOUT_SECONDS, True
            if time.monotonic() > deadline:
                raise TimeoutError(f"timed out waiting until {plural} {self.name}/{name} {description}")
            time.sleep(POLL_INTERVAL_SECONDS)

    def wait_for_deployment(self):
        self.wait_until("deployments", "web-shop", "is ready", lambda status: status.get("readyReplicas"))

    def deploy(self, **arguments):
        self.create_deployment(**arguments)
        self.wait_for_deployment()

    def deploy_cart(self, **spec):
        self.create("carts", "weekly-order", apiVersion="shop.example/v1", kind="Cart", spec=spec)
        self.wait_until("carts", "weekly-order", "is ready", lambda status: status.get("conditions", [{}])[0].get("status") == "True")

    def simulate_hang(self, plural, name):
        self.fault_reason = ""
        self.wait_until(plural, name, "answers", lambda status: False)


def pytest_configure(config):
    config.addinivalue_line("markers", "fault(reason, labels): the event reason that shows the fault ('' for none), and the namespace's labels")


@pytest.fixture
def namespace(request):
    marker = request.node.get_closest_marker("fault")
    created = Namespace(*marker.args, **marker.kwargs) if marker else Namespace()
    yield created
    send_request("DELETE", f"api/v1/namespaces/{created.name}")
