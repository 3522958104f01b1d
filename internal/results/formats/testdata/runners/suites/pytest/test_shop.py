import os

import pytest


def test_add():
    print("FAILED test_other.py::test_quoted - only printed")


class TestTotal:
    @pytest.mark.parametrize("case", ["empty", "two - items"])
    def test_sum(self, case):
        print("pull: toomanyrequests, retrying")
        assert case == "empty", "total = 3, want 4"


@pytest.fixture
def account():
    raise RuntimeError("no guest account")


def test_guest(account):
    pass


@pytest.mark.skip(reason="no gift service")
def test_gift():
    pass


@pytest.mark.xdist_group("queue")
@pytest.mark.flaky(reruns=1)
def test_drain():
    if not os.path.exists(os.environ["ONCE"]):
        os.mkdir(os.environ["ONCE"])
        pytest.fail("2 items left, want 0")


@pytest.mark.flaky(reruns=1)
def test_refund():
    raise ValueError("the ledger is unbalanced")
