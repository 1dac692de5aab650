"""From a project to its store and back, for each agent."""

import json
import os

import pytest

from memtend.core.agents.claude.projects import memory_of
from memtend.core.agents.claude.slugs import slug_of
from memtend.core.agents.stores import layout_at
from memtend.core.discovery import discover, name_of, project_stores
from memtend.core.storage.app_dirs import AppDirs
from support import write

INDEX = {"MEMORY.md": "- Drinks tea\n"}
COPILOT = "workspaceStorage/0a1b/GitHub.copilot-chat/memory-tool/memories/repo"


@pytest.fixture
def dirs():
    return AppDirs.from_environment()


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "code/kiln-shop", {".git/HEAD": "", "src/a.py": ""})


def found(dirs):
    return {store.root: store.layout for store in discover(dirs.home, dirs)}


def settings(folder):
    return json.dumps({"autoMemoryDirectory": str(folder)})


@pytest.mark.parametrize(
    ("path", "slug"),
    [
        ("/w/cafe\u0301", "-w-caf-"),
        ("/w/🔥kiln", "-w---kiln"),
        ("/" + "a" * 199, "-" + "a" * 199),
        ("/" + "a" * 200, "-" + "a" * 199 + "-b6ymvl"),
        ("/🔥" + "a" * 200, "---" + "a" * 197 + "-tb2flj"),
    ],
)
def test_slugs(path, slug):
    assert slug_of(path) == slug


@pytest.mark.parametrize(
    "path", ["cafe\u0301", "🔥 kiln", "a.b/c_d", "a" * 90 + "/" + "b" * 150 + "/deep/er", "窯/店"]
)
def test_an_odd_path_leads_to_its_store_and_back(tmp_path, dirs, path):
    project = write(tmp_path / path, {})
    root = write(memory_of(project, tmp_path), INDEX)
    assert project_stores(project, dirs) == [root]
    assert (layout_at(root).project(), layout_at(root).lost_project()) == (project, "")


def test_a_long_slug_with_another_hash_is_taken_unless_it_is_another_project_s(tmp_path):
    one, other = (write(tmp_path / ("a" * 200) / name, {}) for name in ("one", "other"))
    theirs = write(memory_of(other, tmp_path), INDEX)
    assert memory_of(one, tmp_path) != theirs
    odd = write(theirs.parent.with_name(slug_of(one)[:200] + "-zzz") / "memory", INDEX)
    assert (memory_of(one, tmp_path), layout_at(odd).lost_project()) == (odd, "")


def test_a_symlink_and_a_subfolder_lead_to_the_checkout_s_store(tmp_path, project):
    (tmp_path / "link").symlink_to(project)
    own = tmp_path / ".claude/projects" / slug_of(project) / "memory"
    assert memory_of(tmp_path / "link/src", tmp_path) == own


@pytest.mark.parametrize("relative", [False, True])
def test_a_worktree_shares_the_main_checkout_s_memory(tmp_path, dirs, project, relative):
    own = write(project / ".git/worktrees/fix", {"commondir": "../..\n"})
    address = os.path.relpath(own, tmp_path / "fix") if relative else own
    tree = write(tmp_path / "fix", {".git": f"gitdir: {address}\n", "src/a.py": ""})
    root = write(memory_of(project, tmp_path), INDEX)
    assert project_stores(tree / "src", dirs) == [root]


@pytest.mark.parametrize("said", ["gitdir: ../.git/modules/lib", "gitdir: /no/worktrees/x", "\0"])
def test_a_submodule_or_a_broken_worktree_is_a_project_of_its_own(tmp_path, project, said):
    write(project / ".git/modules/lib", {})
    inner = write(project / "lib", {".git": said})
    assert memory_of(inner, tmp_path).parent.name == slug_of(inner)


def test_the_nearest_setting_wins(tmp_path, project):
    for file, folder in (
        (tmp_path / ".claude/settings.json", "user"),
        (project / ".claude/settings.json", "team"),
        (project / ".claude/settings.local.json", "mine"),
    ):
        write(file.parent, {file.name: settings(f"~/{folder}")})
        assert memory_of(project / "src", tmp_path) == tmp_path / folder


@pytest.mark.parametrize("bad", ["{", "[]", '{"autoMemoryDirectory": 3}', settings("notes")])
def test_a_bad_setting_is_passed_by(tmp_path, project, bad):
    write(project, {".claude/settings.json": bad})
    assert memory_of(project, tmp_path).parent.name == slug_of(project)


def test_a_store_that_settings_name_knows_its_project(tmp_path, dirs, project):
    write(memory_of(project, tmp_path).parent, {"session.jsonl": ""})
    root = write(tmp_path / "synced/shop", INDEX)
    write(project, {".claude/settings.json": settings(root)})
    assert found(dirs) == {root: "claude"}
    assert name_of(layout_at(root), dirs) == "kiln-shop"


def test_a_clone_cannot_name_just_any_folder(tmp_path, dirs, project):
    write(tmp_path / "diary", {"monday.md": "Private\n"})
    write(project, {".claude/settings.json": settings("~/diary")})
    assert project_stores(project, dirs) == []


@pytest.mark.parametrize(
    ("variable", "value", "store", "layout"),
    [
        ("CODEX_HOME", "~/c", "c/memories_v2", "codex"),
        ("CODEX_HOME", "", ".codex/memories", "codex"),
        ("GEMINI_CLI_HOME", "g", "g/.gemini/tmp/kiln/memory", "gemini"),
        ("HERMES_HOME", "~/h/profiles/work", "h/profiles/work/memories", "hermes"),
        ("HERMES_HOME", "~/.hermes/profiles/work", ".hermes/memories", "hermes"),
        ("OPENCLAW_WORKSPACE_DIR", "~/claw", "claw", "openclaw"),
        ("OPENCLAW_STATE_DIR", "~/state", "state/workspace", "openclaw"),
        ("OPENCLAW_STATE_DIR", "", ".openclaw-work/workspace", "openclaw"),
    ],
)
def test_variables_and_profiles(tmp_path, dirs, monkeypatch, variable, value, store, layout):
    monkeypatch.setenv(variable, value)
    root = write(tmp_path / store, INDEX | ({"SOUL.md": "Kind"} if layout == "openclaw" else {}))
    assert found(dirs) == {root: layout}


def test_openclaw_s_config_names_workspaces(tmp_path, dirs):
    config = """{ // workspace: "~/old"
      url: "https://example.invalid", agents: { defaults: { workspace: '~/one', },
      /* "workspace": "~/old" */ entries: { b: { "workspace": "~/two" } } } }"""
    write(tmp_path, {".openclaw/openclaw.json": config})
    roots = [write(tmp_path / name, INDEX | {"SOUL.md": "Kind"}) for name in ("one", "two", "old")]
    assert list(found(dirs)) == roots[:2]


def claude_store(home, project):
    return memory_of(project, home)


def gemini_store(home, project):
    write(home, {".gemini/projects.json": json.dumps({"projects": {str(project): "slug"}})})
    return home / ".gemini/tmp/slug/memory"


def copilot_store(home, project):
    root = home / ".config/Code/User" / COPILOT
    write(root.parents[3], {"workspace.json": json.dumps({"folder": project.as_uri()})})
    return root


@pytest.mark.parametrize(
    ("store_of", "label"),
    [(claude_store, "Claude Code"), (gemini_store, "Gemini CLI"), (copilot_store, "Copilot")],
)
def test_a_store_is_named_by_its_project_and_is_stranded_when_that_moves(
    tmp_path, dirs, project, store_of, label
):
    root = write(store_of(tmp_path, project), {"tea.md": "- No sugar\n"})
    layout = layout_at(root)
    assert project_stores(project / "src", dirs) == [root]
    assert (layout.project(), layout.label, layout.lost_project()) == (project, label, "")
    assert name_of(layout, dirs) == "kiln-shop"
    project.rename(project.with_name("kiln"))
    assert (layout.project(), layout.lost_project()) == (None, "kiln-shop")
    assert name_of(layout, dirs) == "kiln-shop" and root in found(dirs)


@pytest.mark.parametrize(
    ("store", "name"),
    [
        ("code/kiln-shop/.claude/memory", "kiln-shop"),
        ("code/kiln-shop/.claude/agent-memory/reviewer", "kiln-shop · reviewer"),
        ("code/kiln-shop/docs/notes", "kiln-shop/docs/notes"),
        (".claude/agent-memory/reviewer", "reviewer"),
        (".hermes/profiles/work/memories", "work"),
        ("notes", "~/notes"),
    ],
)
def test_names(tmp_path, dirs, project, store, name):
    assert name_of(layout_at(write(tmp_path / store, INDEX)), dirs) == name


def test_a_worktree_has_the_main_checkouts_local_settings(tmp_path, dirs, project):
    memory = write(project / "notes", INDEX)
    write(project, {".claude/settings.local.json": settings(memory), ".git/worktrees/w/HEAD": ""})
    worktree = write(tmp_path / "w", {".git": f"gitdir: {project}/.git/worktrees/w\n"})
    assert project_stores(worktree, dirs) == [memory]


def test_a_profile_and_a_sub_agent_in_a_subfolder_are_found(tmp_path, dirs, project):
    profile = write(tmp_path / ".claude-work/projects" / slug_of(project) / "memory", INDEX)
    inner = write(project / "web/app/.claude/agent-memory/tester", INDEX)
    assert found(dirs) == {profile: "claude"}
    assert project_stores(project, dirs) == [inner]


def test_openclaw_keeps_several_agents_in_its_default_workspace(tmp_path, dirs, open_store):
    agents = {"defaults": {"workspace": "~/claw"}, "entries": {"ops": {"bootstrapMaxChars": 99}}}
    write(tmp_path, {".openclaw/openclaw.json": json.dumps({"agents": agents})})
    root = write(tmp_path / "claw/ops", {**INDEX, "SOUL.md": "Be kind.\n"})
    assert found(dirs)[root] == "openclaw"
    view = open_store(root).view
    assert view.gauge(view.document("MEMORY.md")).limit == 99


def test_codex_locks_the_store_that_is_open(tmp_path):
    root = write(tmp_path / ".codex/memories_v2", {"memory_summary.md": "v1\n"})
    assert layout_at(root).files.locks == ("../memories_v2.lock",)
