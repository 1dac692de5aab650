"""Each limit, met by a process that is killed if it takes much memory or processor time."""

import subprocess
import sys

import pytest

from support import LONG, write

pytest.importorskip("resource", reason="This system cannot cap a process.")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
if sys.platform == "linux":  # macOS refuses a cap on memory.
    resource.setrlimit(resource.RLIMIT_DATA, (512 * 2**20,) * 2)
from memtend.core.storage import folder
folder.MAX_FILES = int(sys.argv.pop(1)) or folder.MAX_FILES
from memtend.cli.main import main
main()
"""
DEEP = "a: " + "[" * 30_000 + "]" * 30_000
INDENTED = "a:\n" + "\n".join(" " * depth + "-" for depth in range(350))
BOMB = "a0: &a0 [x, x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(40))


def capped(root, *words, most_files=0):
    command = [sys.executable, "-c", CAPPED, str(most_files), *words, "--store", str(root)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
    assert done.returncode >= 0 and "Traceback" not in done.stderr, done.stderr
    return done.returncode, done.stdout + done.stderr


def test_a_file_beyond_a_limit_is_listed_with_it(tmp_path):
    blocks = {
        "long.md": ("a: " + "x" * 2**22, "limit of 64 KB"),
        "deep.md": (DEEP, "limit of 32"),
        "indented.md": (INDENTED, "limit of 32"),
        "bomb.md": (BOMB, "limit of 8 aliases"),
    }
    files = {path: f"---\n{block}\n---\n" for path, (block, _) in blocks.items()}
    root = write(tmp_path / "store", {**files, "huge.md": ""})
    with open(root / "huge.md", "wb") as file:
        file.truncate(2**30)  # Twice the cap, and no room on most disks.

    lines = capped(root, "check")[1].splitlines()

    for path, (_, limit) in {**blocks, "huge.md": ("", "limit of 8 MB")}.items():
        assert any(path in line and limit in line for line in lines), lines


def test_yaml_files_have_the_limits_of_frontmatter(tmp_path):
    files = {".crux/crux-memories.json": "[" * 100_000}
    for slug, text in {"deep": DEEP, "bomb": f"{BOMB}\nreferences: *a40"}.items():
        files[f"memories/core/{slug}.memory.md"] = f"---\ntitle: {slug}\n---\n"
        files[f".crux/reference-tracking/{slug}.refs.yml"] = text
    files[".crux/memory-index.yml"] = (
        f"memories:\n  - file: memories/core/deep.memory.md\n    {DEEP}"
    )

    said = capped(write(tmp_path / "store", files), "check", "--json")[1]

    assert said.count('"bad-tracker"') == 2
    assert "not a JSON object" in said


def test_a_file_over_the_limit_is_still_searched_literally(tmp_path):
    root = write(tmp_path / "store", {"huge.md": "Fired the kiln.\n" * 600_000 + "Celadon\n"})
    status, said = capped(root, "search", "celadon", "--literal")
    assert status == 0 and "huge.md" in said


def test_a_long_query_is_refused(tmp_path):
    status, said = capped(write(tmp_path / "store", {"a.md": "Kiln\n"}), "search", "kiln " * 401)
    assert status == 3 and "limit of 2,000 characters" in said


def test_a_store_of_too_many_files_is_refused(tmp_path):
    most = 250_000 if LONG else 100
    root = write(tmp_path / "store", {f"{n % 50}/{n}.md": "" for n in range(most + 1)})
    status, said = capped(root, "ls", most_files=0 if LONG else most)
    assert status == 3 and f"limit of {most:,} files" in said


def test_repetitive_files_within_the_limits_are_read(tmp_path):
    files = {
        "comments.md": "<!--\n" * 60_000,
        "tags.md": "Keywords: a" + "\xa0" * 200_000 + "b\n",
    }
    status, said = capped(write(tmp_path / "store", files), "ls")
    assert status == 0 and all(path in said for path in files)
