"""Each agent's conventions, and telling from a folder which of them it follows."""

import os
from pathlib import Path

from memtend.core.errors import MemtendError, NotFound
from memtend.core.layouts.base import Layout
from memtend.core.layouts.claude.layout import Claude
from memtend.core.layouts.clawic.layout import Clawic
from memtend.core.layouts.crux.layout import Crux
from memtend.core.layouts.graph.layout import Graph
from memtend.core.layouts.openclaw.layout import OpenClaw
from memtend.core.layouts.tiered.layout import Tiered

# In the order in which they are tried. `plain` fits any folder, and is never guessed.
LAYOUTS: dict[str, type[Layout]] = {
    layout.name: layout for layout in (Crux, Tiered, Clawic, Graph, OpenClaw, Claude, Layout)
}
HOMES = sorted({glob for layout in LAYOUTS.values() for glob in layout.homes})


def layout_at(path: Path, name: str | None = None) -> Layout:
    """The layout of the store at `path`, by its content unless it is named."""
    if name is not None and name not in LAYOUTS:
        raise MemtendError(f"There is no layout “{name}”.", f"Choose from {', '.join(LAYOUTS)}.")
    folder = Path(os.path.realpath(path))
    if not folder.is_dir():
        if path.is_symlink():
            raise NotFound(f"{path} is a link to {folder}, which is not there.", "Is it mounted?")
        hint = "Give a store's folder, or make one with `memtend init`."
        raise NotFound(
            f"{path} is not a folder." if folder.exists() else f"{path} does not exist.", hint
        )
    if name is not None:
        return LAYOUTS[name](LAYOUTS[name].find_root(folder) or folder)
    return recognise(folder) or Layout(folder)


def nested_store_notices(guessed: Layout) -> list[str]:
    """If a project was taken for plain markdown: where the stores in it are."""
    globs = HOMES if type(guessed) is Layout else ()
    places = filter(os.path.isdir, (place for glob in globs for place in guessed.root.glob(glob)))
    return [
        f"This folder is read as plain markdown. For its {inner.name} store, open {inner.root}."
        for inner in filter(None, map(recognise, places))
    ]


def recognise(folder: Path) -> Layout | None:
    for layout in LAYOUTS.values():
        try:
            if root := layout.find_root(folder):
                return layout(root)
        except OSError:
            continue
    return None
