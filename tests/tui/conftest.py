from contextlib import ExitStack

import pytest

from driver import driving


@pytest.fixture
def browse(open_store):
    """Start the browser on a Broker, or on a dict of files."""
    with ExitStack() as running:

        def started(store, size=(120, 36), **options):
            broker = open_store(store) if isinstance(store, dict) else store
            return running.enter_context(driving(broker, size, **options))

        yield started


@pytest.fixture
def user(browse, sample):
    """The browser on the sample store. It opens on Ada Quill."""
    return browse(sample)
