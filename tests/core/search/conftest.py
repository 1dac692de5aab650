import pytest


@pytest.fixture(params=["clawic", "plain"])
def store(request, open_store):
    """Open a dict of files, once in each layout."""
    return lambda files: open_store(files, request.param)
