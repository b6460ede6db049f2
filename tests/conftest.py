def pytest_collection_modifyitems(items):
    """Browser tests go last, when the others have compiled the kernels and no page waits for that."""
    items.sort(key=lambda item: "browser" in item.fixturenames)
