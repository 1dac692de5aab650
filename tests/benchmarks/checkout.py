"""A checkout of memtend, run in processes of its own and with its own caches."""

import compileall
import os
import shutil
import sys

from terminal import Terminal
from timing import time_command

# Only the public API, which every release has.
_CATALOG = "import sys; from memtend.core import Broker; broker = Broker.open(sys.argv[1])"
_INDEX = f"{_CATALOG}; broker.update_index()"


class Checkout:
    def __init__(self, name, folder, home):
        packages = folder.resolve() / ".dev"
        if not (packages / "memtend" / "cli").is_dir():
            sys.exit(f"{folder} is not a checkout of memtend: it has no .dev/memtend/cli.")
        for package in (packages / "memtend").iterdir():
            compileall.compile_dir(package, quiet=1)
        self.name, self.home = name, home
        self.env = os.environ | {
            "PYTHONPATH": str(packages),
            "HOME": str(home),
            "MEMTEND_HOME": str(home),
            "PYTHONDONTWRITEBYTECODE": "",
            "TERM": "xterm-256color",
        }

    def drop_caches(self):
        shutil.rmtree(self.home, ignore_errors=True)

    def build_catalog(self, root):
        return time_command([sys.executable, "-P", "-c", _CATALOG, root], self.env)

    def build_index(self, root):
        """The catalog too, where there is none."""
        return time_command([sys.executable, "-P", "-c", _INDEX, root], self.env)

    def run(self, command, root, *args):
        """Seconds that a command takes. Its status is 1 for no hits, or for findings."""
        return time_command(self._command(command, "--store", root, *args), self.env, (0, 1))

    def browse(self, *root):
        return Terminal(self._command(*root), self.env)

    def first_frame(self, root, text):
        with self.browse(root) as terminal:
            return terminal.until(text)

    def _command(self, *args):
        return [sys.executable, "-P", "-m", "memtend.cli", *map(str, args)]
