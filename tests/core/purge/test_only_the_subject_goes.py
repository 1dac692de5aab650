"""After a purge, each line without a certain match is intact, unless it was nested under one.

The judge shares no code with the purge: it knows where it put the name, or looks for it with a
plain pattern, and it takes nesting from markdown-it.
"""

import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from purging import forget

from memtend.core import Broker
from memtend.core.storage.app_dirs import AppDirs
from support import NOW, REAL_STORES, examples, text, tree, write

# For each subject: texts that name it for certain, and texts that only look as if they did.
SUBJECTS = {
    "Ann Lee": (
        ["Ann Lee rang", "we paid ANN LEE", "Ann Lee's dog barks", "Ann Lee, 4 Mill Lane"],
        ["Mary-Ann Lee-Smith rang", "Ann rang", "run ann_lee_report", "AnnLee", "Joann Leeds"],
    ),
    "Will": (["we paid Will", "ask Will about it"], ["it will last", "Will it last", "goodwill"]),
    "ann@example.org": (["ann@example.org bounces"], ["mary.ann@example.org works"]),
    "王明": (["王明是房东"], ["王先生是房东"]),
}
FORMS = (
    "- {}",
    "  - {}",
    "- 2026-01-03 · stated · {}",
    "1. {}",
    "\n{}\n",
    "\n> {}\n",
    "\n## {}\n",
    "\n```\n{}\n```\n",
    "\n| a | b |\n|-|-|\n| {} | x |\n",
)
BOOKKEEPING = re.compile(r"\W*(updated|modified|total)\b", re.IGNORECASE)


def rows_that_may_go(lines, named):
    """The named rows, and all of each list item that opens on one."""
    rows = set(named)
    for token in MarkdownIt().parse("\n".join(lines)):
        if token.type == "list_item_open" and token.map[0] in named:
            rows.update(range(*token.map))
    return rows


def assert_intact(lines, may_go, after):
    """The other lines are all there, in their order."""
    remaining = iter(after.splitlines())
    for row, line in enumerate(lines):
        if line.strip() and row not in may_go and not BOOKKEEPING.match(line):
            assert line in remaining


@examples(60)
@given(st.sampled_from(sorted(SUBJECTS)), st.data(), st.sampled_from(["\n", "\r\n"]))
def test_generated_notes(name, data, ending):
    certain, alike = SUBJECTS[name]
    said = st.sampled_from([*certain, *alike, "the kiln is hot"])
    parts = data.draw(st.lists(st.tuples(st.sampled_from(FORMS), said), min_size=2, max_size=12))
    notes = "# Notes\n\n- first\n"
    for number, (form, words) in enumerate(parts):
        indent_is_loose = form.startswith("  ") and not re.search(r"^ *- .*\n\Z", notes, re.M)
        notes += (form.lstrip() if indent_is_loose else form).format(f"{words} n{number}") + "\n"
    lines = notes.splitlines()
    named = {row for row, line in enumerate(lines) if any(one in line for one in certain)}
    with tempfile.TemporaryDirectory() as scratch:
        root = write(Path(scratch, "store"), {"notes.md": notes.replace("\n", ending)})
        with Broker.open(
            root, dirs=AppDirs.under(Path(scratch, "ours")), clock=lambda: NOW
        ) as store:
            store.history.snapshot()
            receipt = forget(store, name)
            after = text(store, "notes.md")
    assert_intact(lines, rows_that_may_go(lines, named), after)
    assert not any(one in after for one in certain)
    assert (receipt.after.total(), receipt.ours) == (0, 0)


def frequent_names(files):
    """Words that the store often has with a capital in the middle of a sentence."""
    prose = " ".join(files.values())
    counts = Counter(re.findall(r"(?<=[a-z] )[A-Z][a-z]{3,}\b", prose))
    return [word for word, _ in counts.most_common(3)]


def read_notes(root):
    files = tree(root).items()
    return {path: data.decode(errors="replace") for path, data in files if path.endswith(".md")}


@pytest.mark.skipif(not REAL_STORES.is_dir(), reason="MEMTEND_REAL_STORES names no folder.")
@pytest.mark.parametrize("source", sorted(p.name for p in REAL_STORES.glob("*") if p.is_dir()))
def test_real_stores(source, tmp_path, open_store, home):
    before = read_notes(REAL_STORES / source)
    for name in frequent_names(before):
        shutil.rmtree(home, ignore_errors=True)
        root = shutil.copytree(REAL_STORES / source, tmp_path / name.swapcase())
        for path in (root, *root.rglob("*")):
            path.chmod(0o700)
        receipt = forget(open_store(root, "plain"), name)
        after = read_notes(root)
        word = re.compile(rf"(?<![a-z]){name}(?![a-z])", re.IGNORECASE)
        titled = re.compile(rf"^(# |title: |name: )\W*{name}\W*$", re.IGNORECASE | re.MULTILINE)
        gone = before.keys() - after.keys()
        assert all(word.search(path) or titled.search(before[path]) for path in gone)
        links = [Path(path).stem.lower() for path in gone]
        for path in before.keys() & after.keys():
            if titled.search(before[path]):
                continue  # It has a part of theirs.
            lines = before[path].splitlines()
            named = set()
            for row, line in enumerate(lines):
                if word.search(unquote(line)) or any(link in line.lower() for link in links):
                    named.add(row)
            assert_intact(lines, rows_that_may_go(lines, named), after[path])
        assert (name, receipt.after.total(), receipt.ours) == (name, 0, 0)
