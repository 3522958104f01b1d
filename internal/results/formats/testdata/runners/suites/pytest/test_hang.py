import time


def test_wrong():
    assert 3 == 4


def test_wait():
    time.sleep(60)


def test_later():
    pass
