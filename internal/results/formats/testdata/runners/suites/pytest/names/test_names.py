import unittest

import pytest


def double(n):
    """
    >>> double(2)
    5
    """
    return 2 * n


@pytest.mark.parametrize("route", ["direct", "router", "gateway"])
def test_serve(route):
    assert route == "direct", f"{route} is not ready"


def test_sizes(subtests):
    for size in range(3):
        with subtests.test("in stock", size=size):
            assert size == 0, f"size {size} is sold out"


class TestBins(unittest.TestCase):
    def test_lid(self):
        for width in (1.5, 2.5):
            with self.subTest(width=width):
                self.assertEqual(width, 2.5)

    def test_base(self):
        with self.subTest("empty"):
            pass
