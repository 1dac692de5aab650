"""What every Agent promises: that loading, limits, index rows and discovery agree."""

import json
import shutil

import pytest

from memtend.core.actions import entries
from memtend.core.agents.registry import AGENTS, LAYOUTS, WITH_RULES
from memtend.core.agents.starts import agents_used_in, is_instruction_file, loads, rule_file
from memtend.core.agents.stores import layout_named
from memtend.core.checks.health import health_findings
from memtend.core.discovery import discover, project_without_memory
from memtend.core.storage.app_dirs import AppDirs
from support import has_fixed_files, sample_of, write

PASSWORD = "heron" + "-2207"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "shop/.git").mkdir(parents=True)
    return tmp_path / "shop"


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_has_its_agents_name(name):
    assert (layout_named(name).name, layout_named(name).label) == AGENTS[name][:2]


@pytest.mark.parametrize("name", WITH_RULES)
def test_a_project_with_only_its_instruction_file_is_found_and_tended(
    name, project, tmp_path, open_store
):
    file = rule_file(name, "project", project, tmp_path)
    if not file.is_relative_to(project):
        pytest.skip("It works in a workspace of its own.")
    # Where it reads a file that others read too, one of its own shows that it is in use.
    own = {
        glob.replace("**", "a.mdc").replace("*", "a"): "x\n"
        for glob in AGENTS[name].instruction_files
    }
    write(file.parent, {file.name: f"- The password is {PASSWORD}\n"})
    if name not in agents_used_in(project, tmp_path):
        write(project, own)
    assert name in agents_used_in(project, tmp_path)
    assert file in [one.path for one in loads(name, project, tmp_path) if one.when == "always"]
    assert is_instruction_file(file)
    found = project_without_memory(project, AppDirs.from_environment())
    broker = open_store(found.root, found.layout)
    broker.include_instructions()
    assert ("secret", str(file)) in [(one.rule, one.path) for one in health_findings(broker.view)]


def places_of(name, project, home):
    """Where the agent would keep a store."""
    layout = layout_named(name)
    return [one.folder for one in (*layout.locations(home, project), *layout.locations(home, None))]


@pytest.fixture(params=sorted(set(LAYOUTS) & set(WITH_RULES)))
def at_home(request, project, tmp_path, open_store):
    """An agent's sample, in each place where it keeps a store, with the folder of its start."""
    name = request.param
    write(tmp_path, MAKES_ITS_PLACE.get(name, lambda project: {})(project))
    for place in places_of(name, project, tmp_path):
        shutil.copytree(sample_of(name), place, dirs_exist_ok=True)
    start = next((p for p in places_of(name, project, tmp_path) if name == "openclaw"), project)
    memory = [one for one in loads(name, start, tmp_path) if one.scope == "memory"]
    assert memory, "Its rules must list the file of its store that it loads."
    return open_store(memory[0].path.parent), start


# What an agent itself writes or must be told, before it keeps memory for a project.
MAKES_ITS_PLACE = {
    "codex": lambda project: {".codex/config.toml": "features.memories = true\n"},
    "gemini": lambda project: {
        ".gemini/projects.json": json.dumps({"projects": {str(project): "s"}})
    },
    "openclaw": lambda project: {".openclaw/workspace/SOUL.md": "Be kind.\n"},
}


def test_its_store_is_discovered(at_home):
    broker, start = at_home
    stores = {one.root: one.layout for one in discover(start, AppDirs.from_environment())}
    assert stores[broker.root] == broker.layout.name


@pytest.mark.parametrize("more", [0, 150, 5_000])
def test_check_and_loads_agree_on_what_is_loaded_and_cut(at_home, tmp_path, more):
    broker, start = at_home
    paths = broker.layout.always_loaded(broker.view)
    for path in paths:
        with open(broker.root / path, "a", encoding="utf-8") as file:
            file.writelines(f"- One more line, which is number {n}\n" for n in range(more))
    broker.refresh()
    view, listed = broker.view, {f.path: f for f in loads(broker.layout.name, start, tmp_path)}
    assert paths
    for path in paths:
        gauge, loaded = view.gauge(view.document(path)), listed[broker.root / path]
        assert (loaded.when, loaded.cut) == ("always", gauge.cut if gauge else ())


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_new_entry_gets_a_row_in_an_index_that_is_loaded(name, tmp_path, open_store):
    broker = open_store(shutil.copytree(sample_of(name), tmp_path / "sample"))
    indexes = list(filter(broker.layout.is_index, broker.layout.always_loaded(broker.view)))
    if has_fixed_files(broker.layout) or not indexes:
        pytest.skip("It lists no entries there.")
    broker.apply(entries.new(broker.view, "Hives", description="The hives", body="Bees"))
    assert set(indexes) & set(broker.view.backlinks(broker.view.find("Hives")))


def test_memory_in_a_project_does_not_lead_out_of_it(project, tmp_path):
    settings = json.dumps({"autoMemoryDirectory": str(project / "notes")})
    write(tmp_path, {"private.md": "Mine\n", "shop/.claude/settings.json": settings})
    (project / "notes").mkdir()
    (project / "notes/MEMORY.md").symlink_to(tmp_path / "private.md")
    for follows, said in ((False, ""), (True, "Mine")):
        files = loads("claude", project, tmp_path, follow_outside=follows)
        assert [one.text for one in files if one.scope == "memory"] == [said]
