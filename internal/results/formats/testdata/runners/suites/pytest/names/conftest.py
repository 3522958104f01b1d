def pytest_collection_modifyitems(items):
    """Adds a prefix to the parameters in each node id. The test's name keeps the original ones."""
    for item in items:
        item._nodeid = item.nodeid.replace("[", "[cpu-", 1)
