import re
import shutil

import pytest

from memtend.core import MemtendError
from memtend.core.discovery import discover, relocate, size_of
from memtend.core.recall.all_stores import opened, search_all
from memtend.core.storage.app_dirs import AppDirs
from support import SAMPLE, tree, write

CLAUDE = {
    "MEMORY.md": "- [Tea](tea.md) — no sugar\n",
    "tea.md": "---\nname: tea\ndescription: No sugar\ntype: user\n---\nDrinks lapsang.\n",
}


def found(folder):
    return {store.name: store for store in discover(folder, AppDirs.from_environment())}


def claude_project(user, project):
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(project))
    return write(user / ".claude/projects" / slug / "memory", CLAUDE)


def test_claude_projects_get_readable_names(tmp_path):
    project = write(tmp_path / "code/tide_table.v2", {})
    claude_project(tmp_path, project)
    claude_project(tmp_path, tmp_path / "code/gone")
    write(tmp_path / ".claude/projects/empty/memory", {})
    assert set(found(tmp_path)) == {"Claude Code: ~/code/tide_table.v2", "Claude Code: code-gone"}


def test_a_project_s_stores_are_found_from_deep_inside_it(tmp_path):
    project = write(tmp_path / "app", {".git/HEAD": "", "src/a.md": "x", "memory-bank/b.md": "y"})
    write(project / ".claude/memory", CLAUDE)
    layouts = {name: store.layout for name, store in found(project / "src").items()}
    assert layouts == {"~/app/.claude/memory": "claude", "~/app/memory-bank": "plain"}


def test_the_project_s_own_claude_memory_comes_before_the_default_store(tmp_path):
    project = write(tmp_path / "app", {".git/HEAD": "", "src/a.md": "x"})
    claude_project(tmp_path, project)
    shutil.copytree(SAMPLE, tmp_path / "Clawic/data/memory")
    assert list(found(project / "src")) == ["Claude Code: ~/app", "~/Clawic/data/memory"]


def test_a_project_opened_as_plain_markdown_points_to_its_store(tmp_path, open_store):
    inner = write(tmp_path / "app/.claude/memory", CLAUDE)
    (notice,) = open_store(tmp_path / "app").notices
    assert notice.endswith(f"For its claude store, open {inner}.")
    assert open_store(tmp_path / "app", "plain").notices == open_store(inner).notices == []


def test_an_ordinary_folder_is_no_store(tmp_path):
    assert found(write(tmp_path / "app", {"README.md": "# App", "docs/index.md": "# Docs"})) == {}


def test_an_old_clawic_store_can_be_moved_but_never_over_another(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "clawic/memory")
    (old,) = found(tmp_path).values()
    assert size_of(old).files == len(list(SAMPLE.rglob("*.md")))
    assert tree(relocate(old).root) == tree(SAMPLE)
    assert list(found(tmp_path)) == ["~/Clawic/data/memory"]
    with pytest.raises(MemtendError, match="already in place"):
        relocate(old)


def test_all_stores_are_searched_though_one_has_gone(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "Clawic/data/memory")
    claude_project(tmp_path, tmp_path / "a")
    gone = claude_project(tmp_path, tmp_path / "b")
    stores = found(tmp_path).values()
    shutil.rmtree(gone)
    with opened(stores, AppDirs.from_environment()) as (brokers, problems):
        hits, _ = search_all(brokers, "lapsang burin", 20)
    assert {"tea.md", "people/ada-quill.md"} <= {hit.path for _, hit in hits}
    assert len(problems) == 1
