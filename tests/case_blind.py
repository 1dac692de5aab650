"""A disk that ignores case and Unicode form but keeps them, as a Mac's does.

It stands in for the system's calls, so the product has no way to tell it from a real one.
"""

import builtins
import io
import os
import unicodedata

ONE_PATH = "stat lstat open scandir listdir mkdir rmdir unlink readlink access chmod chown"
_listdir = os.listdir


def _letters(name):
    return unicodedata.normalize("NFD", name).casefold()


def ignore_case(patch, top):
    """From now on, any spelling opens a file under the folder `top`."""

    def found(path):
        if not isinstance(path, str | os.PathLike) or not str(path).startswith(f"{top}/"):
            return path
        here = str(top)
        for name in str(path)[len(here) + 1 :].split("/"):
            try:
                listed = _listdir(here)
            except OSError:
                listed = []
            here += "/" + next((one for one in listed if _letters(one) == _letters(name)), name)
        return here

    def on_one(real):
        return lambda path=".", *args, **options: real(found(path), *args, **options)

    def on_two(real):
        def call(source, path, **options):
            old, new = found(source), found(path)
            if old == new and real.__name__ != "link":  # A rename may change only the case.
                new = os.path.join(os.path.dirname(new), os.path.basename(path))
            return real(old, new, **options)

        return call

    for name in ONE_PATH.split():
        patch.setattr(os, name, on_one(getattr(os, name)))
    for name in ("rename", "replace", "link"):
        patch.setattr(os, name, on_two(getattr(os, name)))
    for module in (io, builtins):
        patch.setattr(module, "open", on_one(module.open))
