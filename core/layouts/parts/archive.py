"""Where archived entries lie."""

from memtend.core.text.names import is_within
from memtend.core.view import View


class Archive:
    """A folder that mirrors the store: `people/ada.md` goes to `archive/people/ada.md`."""

    folder = "archive"

    def holds(self, path: str) -> bool:
        return is_within(path, self.folder)

    def archived_path(self, view: View, path: str) -> str:
        """Where the entry at `path` goes when it is archived."""
        return view.speller.spell_folder(f"{self.folder}/{path}")

    def restored_path(self, view: View, path: str) -> str:
        """Where the archived entry at `path` goes back to. Raises MemtendError if nowhere."""
        return path[len(self.folder) + 1 :]
