"""How much of a store a reader is given, and which of its symlinks lead out of it."""

import os
import re
from pathlib import Path
from typing import Literal

from memtend.core.errors import Unreadable
from memtend.core.storage import folder
from memtend.core.storage.spelling import spelled
from memtend.core.text.encoding import decode, well_formed
from memtend.core.text.names import is_markdown
from memtend.core.text.secrets import BULLET, masked, secret_values

# `inside` follows no link out of the store. `masked` does not either, and hides secrets too.
Access = Literal["full", "inside", "masked"]

_GUESSABLE = 16  # Characters. A shorter secret may be found by trying.


def read(root: Path, path: str, limit: int | None, access: Access) -> bytes | None:
    """Read a file as `folder.read` does, as far as `access` allows."""
    if access != "full" and outside_target(root, path):
        raise Unreadable(f"{path} leads outside the store.")
    data = folder.read(root, path, limit)
    if access != "masked" or not data:
        return data
    text = decode(data)
    secrets = secret_values(text)
    if not secrets:
        return data
    short = [value for value in secrets if len(value) < _GUESSABLE and _can_be_secret(value)]
    # The line feeds keep an ellipsis at either end from being taken for a secret that was cut.
    text = masked(f"\n{text}\n", [value for value in secrets if value not in short])[1:-1]
    for length, is_number in {(len(value), value.isdigit()) for value in short}:
        text = _without_look_alikes(text, length, is_number)
    return well_formed(text).encode()


def _without_look_alikes(text: str, length: int, is_number: bool) -> str:
    """Mask all that could be a secret of this length.

    If only the true one were masked, an agent could write many guesses and read which it is.
    """
    letters = list(text)
    word = rf"\d{{{length}}}" if is_number else rf"\S{{{length}}}"
    for found in re.finditer(rf"(?<![^\W_])(?=({word})(?![^\W_]))", text):
        is_date = re.match(r"\d{4}-\d\d-\d\d", text[found.start() : found.start() + 10])
        if _can_be_secret(found[1]) and not is_date:
            letters[slice(*found.span(1))] = BULLET * length
    return "".join(letters)


def _can_be_secret(word: str) -> bool:
    return " " not in word and bool(re.search(r"\d|\w[!@#$%^&*+]", word))


def outside_target(root: Path, path: str) -> Path | None:
    """Return the file that a path really is, if a symlink takes it out of the store.

    A store's root may be a whole project, so a note that is really `.env` has left it too.
    """
    try:
        real = Path(os.path.realpath(root / path))
    except ValueError:  # A NUL in the name.
        return None
    if real == Path(os.path.normpath(root / path)):
        return None
    real = spelled(real)
    if not real.is_relative_to(root) or folder.FOREIGN.intersection(real.relative_to(root).parts):
        return real
    return real if is_markdown(path) and not is_markdown(real.name) else None
