"""What the agent may search: masked copies of the store and of the project, in our cache.

An agent that is started beside copies loads no hook, server or memory of the project, and comes
across neither a secret of the store nor a file that git ignores.
"""

import re
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memtend.core.broker import Broker
from memtend.core.errors import MemtendError, cause
from memtend.core.layouts.shared.tombstones import is_record
from memtend.core.project.words import is_binary
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage import disk
from memtend.core.text.encoding import decode
from memtend.core.text.secrets import masked, secret_values
from memtend.core.view import View

STORE_COPY, PROJECT_COPY = "store-copy", "project-copy"
_IN_A_COPY = re.compile(rf"(?:^|/)(?:{STORE_COPY}|{PROJECT_COPY})(?:/|$)")


def from_copy(path: str) -> str:
    """A path as the agent saw it in a copy, from the root of the original."""
    return _IN_A_COPY.split(path, maxsplit=1)[-1]


def secrets_of_store(view: View) -> list[str]:
    """One file may give away what another only mentions."""
    docs = view.documents([*view.cards, *view.instructions])
    return sorted({value for doc in docs for value in secret_values(doc.text)})


def folder_of_copies(broker: Broker) -> Path:
    """It is the same in every run, since some agents note each folder that they are started in."""
    return broker.dirs.cache_of(broker.root) / "asking" / "memtend"


@contextmanager
def scratch_folder(broker: Broker) -> Iterator[Path]:
    """An empty folder, for one run at a time. A purge removes it, as does the next run."""
    from filelock import FileLock, Timeout

    folder = folder_of_copies(broker).parent
    broker.register()
    try:
        with FileLock(broker.dirs.state_of(broker.root) / "asking.lock", timeout=0):
            try:
                shutil.rmtree(folder, ignore_errors=True)
                disk.make_private(folder)
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except Timeout:
        raise MemtendError("Another memtend is asking an agent about this store.") from None
    except OSError as error:
        raise MemtendError(f"The agent's files in {folder} failed: {cause(error)}.") from None


def copy_store(view: View, folder: Path, secrets: Iterable[str]) -> None:
    """Bring the copy up to date: the person may have decided things since the last slice."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for doc in view.documents(path for path in view.cards if not is_record(view, path)):
        _write(folder / doc.path, masked(doc.text, secrets))


def copy_project(
    view: View, tree: WorkTree, folder: Path, secrets: Iterable[str], stop: threading.Event
) -> None:
    """A file that is large or no text is left empty, so that it is not thought to have gone."""
    folder.mkdir(parents=True)
    for path in tree.files:
        if stop.is_set():
            return
        if not (tree.is_in_store(path) or (view.root == tree.folder and view.card(path))):
            data = tree.read(path) or b""
            _write(folder / path, "" if is_binary(data) else masked(decode(data), secrets))


def _write(file: Path, text: str) -> None:
    with suppress(FileExistsError):
        file.parent.mkdir(parents=True)
    file.write_bytes(text.encode(errors="replace"))
