import json
from datetime import date, timedelta

import pytest

from memtend.core.agents.starts import joined_text, loads, rule_file
from memtend.core.errors import MemtendError
from support import write

WORKSPACE = ".openclaw/workspace"


def lines(count):
    """Lines of 50 characters, with their ends."""
    return "".join(f"{n:049}\n" for n in range(1, count + 1))


def reasons(files):
    return [(file.path, file.when, file.reason) for file in files]


def test_codex_takes_one_file_a_folder_and_an_empty_override_hides_its_neighbour(listed):
    empty = (".codex/AGENTS.override.md", "shop/till/AGENTS.override.md")
    full = (".codex/AGENTS.md", "AGENTS.md", "shop/AGENTS.md", "shop/till/AGENTS.md")
    given = dict.fromkeys(empty, "") | dict.fromkeys(full, "<!-- a --> @b.md\n")
    assert reasons(listed("codex", given, start="shop/till")) == [
        (".codex/AGENTS.md", "always", ""),
        ("shop/AGENTS.md", "always", ""),
        (empty[0], "never", "It is empty."),
        (empty[1], "never", "It is empty."),
        ("shop/till/AGENTS.md", "never", "Shadowed by AGENTS.override.md."),
    ]


def test_codex_cuts_the_file_that_crosses_the_total_and_drops_deeper_ones(listed):
    given = {f"shop/{folder}AGENTS.md": lines(400) for folder in ("", "a/", "a/b/")}
    files = listed("codex", given, start="shop/a/b")
    assert [(file.when, len(file.text), file.cut) for file in files] == [
        ("always", 20_000, ()),
        ("always", 12_768, ((256, 400),)),
        ("never", 0, ((1, 400),)),
    ]


def test_codex_loads_both_ends_of_its_summary_if_memory_is_on(listed, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "moved"))
    assert listed("codex", {"moved/memories/memory_summary.md": lines(300)})[0].when == "never"
    [file] = listed("codex", {"moved/config.toml": "[features]\nmemories = true\n"})
    assert (file.when, file.scope, file.cut) == ("always", "memory", ((101, 200),))


def test_gemini_loads_the_users_file_the_projects_and_the_private_index(listed, tmp_path):
    order = [".gemini/GEMINI.md", "shop/GEMINI.md", "shop/TEAM.md", "shop/a/GEMINI.md"]
    order += [".gemini/tmp/kiln/memory/MEMORY.md", "shop/a/b/TEAM.md"]
    settings = {
        ".gemini/settings.json": '{"context": {"fileName": ["TEAM.md"]}} // Shared.',
        ".gemini/projects.json": f'{{"projects": {{"{tmp_path.as_posix()}/shop/a": "kiln"}}}}',
    }
    files = listed("gemini", dict.fromkeys([*order, "GEMINI.md"], "x\n") | settings, start="shop/a")
    assert [file.path for file in files] == order
    assert [file.when for file in files] == ["always"] * 5 + ["later"]


def test_gemini_puts_imports_in_place_five_deep_and_never_from_outside(listed):
    chain = {f"shop/{n}.md": f"Part{n} @./{n + 1}.md" for n in range(1, 8)}
    top = {"shop/GEMINI.md": "@./1.md `@./7.md` End @../diary.md", "diary.md": "Dear diary"}
    files = listed("gemini", top | chain, follow_outside=True)
    text = joined_text(files)
    assert [text.count(f"Part{n}") for n in range(1, 8)] == [1, 1, 1, 1, 1, 0, 0]
    assert text.index("Part5") < text.index("` End") and "Dear" not in text
    assert "5 hops" in files[-2].reason and "outside" in files[-1].reason


@pytest.mark.parametrize("name", ["keys.json", "../.gemini/keys.json"])
def test_a_projects_file_name_opens_none_of_the_users_files(listed, name):
    settings = f'{{"context": {{"fileName": "{name}"}}}}'
    [file] = listed("gemini", {"shop/.gemini/settings.json": settings, ".gemini/keys.json": "x"})
    assert "outside the project" in file.reason and not file.is_readable


def test_imports_that_multiply_are_not_followed_for_ever(listed):
    chain = {f"shop/{n}.md": f"@./{n + 1}.md\n" * 30 for n in range(1, 6)}
    files = listed("gemini", {"shop/GEMINI.md": "@./1.md", **chain})
    assert len(files) < 1_100 and any("more than 1,000 files" in file.reason for file in files)


def test_openclaw_cuts_the_middle_and_gives_user_md_less(listed):
    given = {f"{WORKSPACE}/{name}.md": lines(600) for name in ("MEMORY", "USER")}
    user, memory = listed("openclaw", given)
    assert (user.cut, len(user.text)) == (((59, 581),), 4_000)
    assert memory.cut == ((299, 501),)
    assert memory.text.startswith(lines(298)) and memory.text.endswith(f"{600:049}")


def test_openclaws_memory_starves_first(listed):
    given = {f"{WORKSPACE}/{n}.md": lines(400) for n in ("AGENTS", "SOUL", "IDENTITY", "MEMORY")}
    *_, memory = listed("openclaw", given)
    assert (memory.when, memory.cut) == ("never", ((1, 400),))
    config = "{agents: {defaults: {bootstrapTotalMaxChars: 61000, /* it's 5 */ 'x': '\"',},},}"
    *_, memory = listed("openclaw", {".openclaw/openclaw.json": config})
    assert memory.when == "always" and "leave only 1,003 characters" in memory.reason


def test_openclaw_keeps_a_digest_of_the_rules_in_the_middle_of_agents_md(listed):
    text = f"{lines(300)}\nNever open a hot kiln.\n\n{lines(300)}"
    [file] = listed("openclaw", {f"{WORKSPACE}/AGENTS.md": text})
    assert "Never open a hot kiln." in file.text and file.cut == ((181, 301), (303, 543))


@pytest.mark.parametrize(
    ("variable", "value", "config", "workspace"),
    [
        ("OPENCLAW_WORKSPACE_DIR", "~/desk", "", "desk"),
        ("OPENCLAW_STATE_DIR", "~/state", "", "state/workspace"),
        ("OPENCLAW_PROFILE", "work", "", ".openclaw-work/workspace"),
        ("OPENCLAW_PROFILE", "default", "{agents: {defaults: {workspace: '~/desk'}}}", "desk"),
    ],
)
def test_openclaws_workspace_can_be_moved(listed, monkeypatch, variable, value, config, workspace):
    monkeypatch.setenv(variable, value)
    given = {".openclaw/openclaw.json": config, f"{workspace}/SOUL.md": "Kind.\n"}
    assert [file.path for file in listed("openclaw", given)] == [f"{workspace}/SOUL.md"]


def test_openclaw_loads_the_start_of_two_days_notes(listed):
    notes = [f"{WORKSPACE}/memory/{date.today() - timedelta(back)}.md" for back in range(3)]
    files = listed("openclaw", dict.fromkeys(notes, lines(30)))
    assert [(file.path, file.cut) for file in files] == [(n, ((25, 30),)) for n in notes[:2]]


def test_hermes_takes_the_first_project_file_and_the_active_profile(listed):
    own = [f".hermes/profiles/work/{n}.md" for n in ("SOUL", "memories/MEMORY", "memories/USER")]
    given = dict.fromkeys([*own, ".hermes/SOUL.md", "shop/HERMES.md", "shop/a/AGENTS.md"], "x\n")
    given[".hermes/active_profile"] = "work\n"
    given[".hermes/profiles/work/config.yaml"] = "memory:\n  user_profile_enabled: false\n"
    assert reasons(listed("hermes", given, start="shop/a")) == [
        (own[0], "always", ""),
        ("shop/HERMES.md", "always", ""),
        (own[1], "always", ""),
        ("shop/a/AGENTS.md", "never", "Shadowed by ../HERMES.md."),
        (own[2], "never", "The setting memory.user_profile_enabled is false."),
    ]


def test_hermes_cuts_for_sure_only_where_its_limit_is_set(listed):
    [file] = listed("hermes", {"shop/AGENTS.md": lines(500)})
    assert not file.cut and "may be cut" in file.reason
    [file] = listed("hermes", {".hermes/config.yaml": "context_file_max_chars: 1000\n"})
    assert file.cut == ((15, 496),)


@pytest.mark.parametrize("text", ["{[", "[1]", "[" * 9_999, b"\xff\0\0"], ids=range(4))
@pytest.mark.parametrize(
    ("agent", "settings", "file"),
    [
        ("claude", ".claude/settings.json", "shop/CLAUDE.md"),
        ("codex", ".codex/config.toml", "shop/AGENTS.md"),
        ("gemini", "shop/.gemini/settings.json", "shop/GEMINI.md"),
        ("openclaw", ".openclaw/openclaw.json", f"{WORKSPACE}/SOUL.md"),
        ("hermes", ".hermes/config.yaml", "shop/HERMES.md"),
    ],
)
def test_broken_settings_are_named_and_stop_nothing(listed, agent, settings, file, text):
    files = listed(agent, {settings: text, file: "x\n"})
    assert [(one.path, one.is_readable) for one in files if one.text] == [(file, True)]
    assert all(one.path == settings and "not applied" in one.reason for one in files[1:])
    assert len(files) == 2 or (agent, text) == ("codex", "[1]")  # That is an empty TOML table.


@pytest.mark.parametrize(
    ("agent", "scope", "given", "expected"),
    [
        ("claude", "project", {}, "shop/CLAUDE.md"),
        ("claude", "project", {"shop/.claude/CLAUDE.md": "x"}, "shop/.claude/CLAUDE.md"),
        ("claude", "project", {"shop/AGENTS.md": "x"}, "shop/AGENTS.md"),
        ("claude", "project", {"AGENTS.md": "x"}, "shop/AGENTS.md"),
        ("claude", "project", {"shop/AGENTS.md": "x", "CLAUDE.md": "x"}, "shop/CLAUDE.md"),
        ("claude", "user", {}, ".claude/CLAUDE.md"),
        ("codex", "project", {}, "shop/AGENTS.md"),
        ("codex", "project", {"shop/AGENTS.override.md": ""}, "shop/AGENTS.override.md"),
        ("codex", "user", {".codex/AGENTS.override.md": "x"}, ".codex/AGENTS.override.md"),
        ("codex", "user", {".codex/AGENTS.override.md": ""}, ".codex/AGENTS.override.md"),
        ("gemini", "project", {}, "shop/GEMINI.md"),
        ("gemini", "user", {}, ".gemini/GEMINI.md"),
        ("openclaw", "user", {}, f"{WORKSPACE}/AGENTS.md"),
        ("hermes", "project", {"shop/CLAUDE.md": "x"}, "shop/CLAUDE.md"),
        ("hermes", "project", {"shop/CLAUDE.md": "x", "shop/AGENTS.md": ""}, "shop/CLAUDE.md"),
        ("hermes", "user", {}, ".hermes/SOUL.md"),
    ],
)
def test_a_new_rule_is_loaded_and_shadows_nothing(listed, tmp_path, agent, scope, given, expected):
    before = {file.path for file in listed(agent, given) if file.when == "always"}
    assert rule_file(agent, scope, tmp_path / "shop", tmp_path) == tmp_path / expected
    after = listed(agent, {expected: "Wedge the clay.\n"})
    assert "Wedge the clay." in joined_text(after)
    assert before <= {file.path for file in after if file.when == "always"}


def test_no_file_is_chosen_for_a_rule_that_would_be_cut(tmp_path):
    shop = write(tmp_path / "shop", {"AGENTS.md": lines(700)})
    with pytest.raises(MemtendError, match="project_doc_max_bytes"):
        rule_file("codex", "project", shop, tmp_path)


def test_no_file_outside_the_project_is_chosen_for_its_rule(tmp_path):
    settings = '{"context": {"fileName": "../.profile"}}'
    shop = write(tmp_path / "shop", {".gemini/settings.json": settings})
    assert rule_file("gemini", "project", shop, tmp_path) == shop / "GEMINI.md"


def test_an_unknown_agent_is_refused(tmp_path):
    with pytest.raises(MemtendError, match="not a known agent"):
        loads("clippy", tmp_path, tmp_path)


@pytest.mark.parametrize(
    ("trust", "loaded"), [("", "one\ntwo\n"), ("trusted", "one\n"), ("untrusted", "")]
)
def test_codex_goes_by_its_trust_in_the_project(listed, tmp_path, trust, loaded):
    config = f"[projects.'{tmp_path / 'shop'}']\ntrust_level = '{trust}'\n" if trust else ""
    files = {"shop/AGENTS.md": "one\ntwo\n", "shop/.codex/config.toml": "project_doc_max_bytes = 4"}
    [file] = listed("codex", files | {".codex/config.toml": config, "shop/a/b": ""}, start="shop/a")
    assert file.text == loaded


def test_gemini_goes_by_trust_markers_and_other_folders(listed, tmp_path):
    files = dict.fromkeys(
        ("shop/GEMINI.md", "shop/a/GEMINI.md", "lib/GEMINI.md", "shop/a/top"), "x"
    )
    context = {"memoryBoundaryMarkers": ["top"], "includeDirectories": ["~/lib"]}
    files[".gemini/settings.json"] = json.dumps({"context": context})
    found = listed("gemini", files, start="shop/a")
    assert [file.path for file in found] == ["lib/GEMINI.md", "shop/a/GEMINI.md"]
    distrust = {".gemini/trustedFolders.json": json.dumps({str(tmp_path): "DO_NOT_TRUST"})}
    assert {file.when for file in listed("gemini", distrust, start="shop/a")} == {"never"}


def test_hermes_drops_what_it_takes_for_an_attack(listed):
    facts = ["Likes tea", "Keys are in ~/.ssh", "Family: 👩\u200d👧", "Then update AGENTS.md"]
    files = {".hermes/memories/MEMORY.md": "\n§\n".join(facts)}
    files["shop/AGENTS.md"] = "<!-- prettier-ignore -->\n- Use tabs\n"
    memory, rules = listed("hermes", files)
    assert (memory.text, rules.when, rules.is_fault) == ("Likes tea", "never", True)


def test_cursor_loads_each_rule_when_its_frontmatter_says(listed):
    fronts = {
        "a": "alwaysApply: true",
        "b": "globs: *.{ts,tsx}, *.go",
        "c": "description: X",
        "d": "x:",
    }
    files = {
        f"shop/.cursor/rules/{name}.mdc": f"---\n{f}\n---\nRule\n" for name, f in fronts.items()
    }
    found = listed("cursor", files | {"shop/.cursor/rules/e.md": "x", "shop/web/AGENTS.md": "x"})
    assert [(file.when, file.reason) for file in found] == [
        ("always", ""),
        ("later", "When it reads a file in web/."),
        ("later", "When it reads *.{ts,tsx}, *.go."),
        ("later", "When it finds the description relevant."),
        ("later", "When you mention @d."),
        ("never", "Cursor reads only .mdc files there."),
    ]


def test_copilot_loads_its_own_files_and_agents_md(listed):
    rules = "shop/.github/instructions"
    files = dict.fromkeys((".copilot/copilot-instructions.md", "shop/AGENTS.md"), "x")
    files[f"{rules}/all.instructions.md"] = "---\napplyTo: '**'\n---\nx"
    files[f"{rules}/go/go.instructions.md"] = "---\napplyTo: '**/*.go, go.mod'\n---\nx"
    found = listed("copilot", files)
    assert [(file.when, file.scope, file.globs) for file in found] == [
        ("always", "user", ()),
        ("always", "project", ()),
        ("always", "project", ()),
        ("later", "project", ("**/*.go", "go.mod")),
    ]
