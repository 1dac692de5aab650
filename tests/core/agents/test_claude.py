import json

import pytest

from memtend.core.agents.claude.projects import memory_of
from memtend.core.agents.starts import joined_text
from memtend.core.loading import folders
from support import write


def whens(files):
    return [(file.path, file.when) for file in files]


def test_files_load_from_the_widest_scope_to_the_narrowest(listed, tmp_path):
    index = (memory_of(tmp_path / "shop", tmp_path) / "MEMORY.md").relative_to(tmp_path).as_posix()
    order = {
        "managed/CLAUDE.md": "managed",
        ".claude/CLAUDE.md": "user",
        ".claude/rules/tone.md": "user",
        "CLAUDE.md": "project",
        "shop/CLAUDE.md": "project",
        "shop/.claude/CLAUDE.md": "project",
        "shop/.claude/rules/deep/glaze.md": "project",
        "shop/CLAUDE.local.md": "project",
        "shop/till/CLAUDE.md": "project",
        index: "memory",
    }
    files = listed("claude", dict.fromkeys(order, "Be brief.\n"), start="shop/till")
    assert [(file.path, file.scope) for file in files] == list(order.items())
    assert {file[2:8] for file in files} == {("always", "", 1, 10, 3, ())}


def test_subfolders_and_rules_with_paths_load_later(listed):
    hidden = ("node_modules/a", ".cache", "vendor", "scratch")
    files = listed(
        "claude",
        {
            "shop/.gitignore": "/scratch/\n",
            "shop/.claude/rules/api.md": "---\npaths:\n  - api/**\n---\nUse UTC.\n",
            "shop/till/CLAUDE.md": "See @../sums.md\n",
            "shop/sums.md": "Count in pence.\n",
            **{f"shop/{folder}/CLAUDE.md": "x\n" for folder in hidden},
        },
    )
    assert [(file.when, file.reason, file.text) for file in files] == [
        ("later", "When it reads a file in till/.", "See @../sums.md"),
        ("later", "Imported by CLAUDE.md.", "Count in pence."),
        ("later", "When it reads api/**.", "Use UTC."),
    ]
    assert joined_text(files) == ""


def test_a_file_that_is_imported_at_start_and_later_loads_at_start(listed):
    rule = {"shop/.claude/rules/api.md": "---\npaths: api/**\n---\n@../../sums.md\n"}
    files = listed("claude", {**rule, "shop/CLAUDE.local.md": "@sums.md\n", "shop/sums.md": "x\n"})
    assert ("shop/sums.md", "always") in whens(files)


def test_the_walk_for_later_files_is_bounded(listed, monkeypatch):
    monkeypatch.setattr(folders, "MOST_FOLDERS", 2)
    files = listed("claude", {f"shop/{name}/CLAUDE.md": "x\n" for name in ("a/a", "a", "b")})
    assert [file.path for file in files] == ["shop/a/CLAUDE.md", "shop/b/CLAUDE.md"]


def test_imports_go_four_hops_and_skip_code_comments_and_mentions(listed):
    top = "@1.md\n\n`a @no.md` wren@no.md @wren\n\n```\n@no.md\n```\n\n<!--\n@no.md\n-->\nEnd.\n"
    chain = {f"shop/{n}.md": f"@{n + 1}.md\n" for n in range(1, 7)}
    files = listed("claude", {"shop/CLAUDE.md": top, "shop/no.md": "x\n", **chain})
    assert whens(files[1:]) == [
        (f"shop/{n}.md", "always" if n < 5 else "never") for n in range(1, 6)
    ]
    assert "more than 4 hops" in files[-1].reason
    assert "<!--" not in files[0].text and files[0].text.endswith("End.")


@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_each_bad_import_is_listed_with_its_cause(listed, agent):
    name = f"{agent.upper()}.md"
    files = listed(
        agent,
        {
            f"shop/{name}": "@./loop.md @./gone.md @./logo.png @./huge.md @./till\n",
            "shop/loop.md": f"@./{name}\n",
            "shop/logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\r",
            "shop/huge.md": "x" * 9 * 2**20,
            "shop/till/sums.py": "",
        },
    )
    assert whens(files[:2]) == [(f"shop/{name}", "always"), ("shop/loop.md", "always")]
    causes = ["cycle", "does not exist", "binary", "over the limit", "not a regular file"]
    for file, cause in zip(files[2:], causes, strict=True):
        assert cause in file.reason
        assert (file.when, file.text, file.is_readable) == ("never", "", False)


@pytest.mark.parametrize("target", ["../diary.md", "~/diary.md", "link.md", "up/diary.md"])
def test_an_import_from_outside_the_project_is_read_only_when_asked(listed, tmp_path, target):
    (tmp_path / "shop/link.md").symlink_to(tmp_path / "diary.md")
    (tmp_path / "shop/up").symlink_to(tmp_path)
    given = {"shop/CLAUDE.md": f"@{target}\n", "diary.md": "Dear diary\n"}
    _, outside = listed("claude", given)
    assert "outside the project" in outside.reason
    assert (outside.when, outside.characters, outside.text) == ("never", 0, "")
    assert not outside.is_readable
    assert listed("claude", given, follow_outside=True)[1].text == "Dear diary"


@pytest.mark.parametrize(
    ("agent", "link", "target"),
    [
        ("claude", "CLAUDE.md", "private/diary.md"),
        ("claude", ".claude/rules", "private"),
        ("claude", "till/CLAUDE.md", "private/diary.md"),
        ("codex", "AGENTS.md", "private/diary.md"),
        ("gemini", "GEMINI.md", "private/diary.md"),
        ("hermes", "HERMES.md", "private/diary.md"),
    ],
)
def test_a_file_that_links_outside_is_read_only_when_asked(listed, tmp_path, agent, link, target):
    (tmp_path / "shop" / link).parent.mkdir(exist_ok=True)
    (tmp_path / "shop" / link).symlink_to(tmp_path / target)
    [file] = listed(agent, {"private/diary.md": "Dear diary"})
    assert "outside the project" in file.reason and not file.text and not file.is_readable
    assert [file.text for file in listed(agent, {}, follow_outside=True)] == ["Dear diary"]


@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_an_import_that_no_disk_could_open_is_listed(listed, tmp_path, agent):
    (tmp_path / "shop/loop.md").symlink_to("loop.md")
    text = f"@./loop.md @./{'n' * 5_000}.md @./\ud800.md".encode("utf-16", "surrogatepass")
    files = listed(agent, {f"shop/{agent.upper()}.md": text})
    assert [file.when for file in files] == ["always", "never", "never", "never"]


def test_a_repository_of_dotfiles_does_not_widen_a_project(listed):
    given = {".git/HEAD": "", "unzipped/CLAUDE.md": "@../diary.md\n", "diary.md": "Dear diary\n"}
    assert "outside the project" in listed("claude", given, start="unzipped")[1].reason


def test_the_users_own_file_may_import_from_anywhere(listed):
    files = listed("claude", {".claude/CLAUDE.md": "@~/my\\ tone.md#top\n", "my tone.md": "Dry.\n"})
    assert (files[1].text, files[1].scope) == ("Dry.", "user")


@pytest.mark.parametrize(
    ("other", "text", "when"),
    [
        (".claude/CLAUDE.md", "Mine.\n", "always"),
        ("shop/CLAUDE.local.md", "Mine.\n", "never"),
        ("CLAUDE.md", "Above.\n", "never"),
        ("shop/CLAUDE.md", "@AGENTS.md\n", "always"),
    ],
)
def test_agents_md_is_shadowed_by_any_claude_md_on_the_path(listed, other, text, when):
    files = listed("claude", {"shop/AGENTS.md": "Ours.\n", other: text})
    assert whens(files) == [(other, "always"), ("shop/AGENTS.md", when)]
    assert ("Shadowed by" in files[1].reason) == (when == "never")


@pytest.mark.parametrize(
    ("mode", "loaded"), [("claude-md-and-agents-md", 2), ("claude-md", 1), ("managed-only", 0)]
)
def test_a_setting_chooses_between_the_two(listed, mode, loaded):
    plugin = {"agents-md@builtin": {"options": {"instructionFiles": mode}}}
    settings = {".claude/settings.json": json.dumps({"pluginConfigs": plugin})}
    files = listed("claude", {"shop/CLAUDE.md": "a\n", "shop/AGENTS.md": "b\n", **settings})
    assert [file.when for file in files] == ["always"] * loaded + ["never"] * (2 - loaded)


def test_excludes_add_up_and_spare_the_managed_file(listed):
    names = ("managed/CLAUDE.md", "shop/CLAUDE.md", "shop/.claude/rules/a/b.md")
    files = listed(
        "claude",
        {
            **dict.fromkeys((*names, "shop/CLAUDE.local.md"), "x\n"),
            ".claude/settings.json": '{"claudeMdExcludes": ["**/{shop,managed}/CLAUDE.md"]}',
            "shop/.claude/settings.local.json": '{"claudeMdExcludes": ["**/rules/**", "/*.md", 7]}',
        },
    )
    assert [file.path for file in files if "claudeMdExcludes" in file.reason] == list(names[1:])


def test_the_index_is_cut_or_switched_off(listed, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "moved"))
    rows = "".join(f"- note {n}\n" for n in range(1, 204))
    index = f"---\nname: index\n---\n<!-- a\nb -->\n{rows}"
    write(memory_of(tmp_path / "shop", tmp_path), {"MEMORY.md": index})
    [file] = listed("claude", {})
    assert file.cut == ((206, 208),) and file.text.split("\n") == rows.split("\n")[:200]
    [file] = listed("claude", {"moved/settings.json": '{"autoMemoryEnabled": false}'})
    assert file.when == "never" and "autoMemoryEnabled" in file.reason


@pytest.mark.parametrize(
    ("glob", "is_excluded"),
    [
        ("**/till[^c]/*.md", True),
        ("**/till{1..3}/CLAUDE.md", True),
        ("**/@(till2|desk)/**", True),
        ("**/!(till2)/CLAUDE.md", False),
        ("{a,b}" * 30, False),
    ],
)
def test_excludes_know_classes_ranges_and_extended_globs(listed, glob, is_excluded):
    settings = f"{{claudeMdExcludes: ['{glob}',], size: 0x10, share: .5, /* JSON5 */}}"
    [file] = listed("claude", {"shop/till2/CLAUDE.md": "x\n", ".claude/settings.json": settings})
    assert (file.when == "never") == is_excluded


def test_later_files_are_looked_for_where_git_would_look(listed):
    ignore = "/till\ndesk/old/\ntmp*\n!tmp-notes\n[z-a]\n!\n"
    folders = ("till", "desk/till", "desk/old", "old", "tmp1", "tmp-notes")
    files = {f"shop/{folder}/CLAUDE.md": "x\n" for folder in folders}
    found = {file.path for file in listed("claude", {**files, "shop/.gitignore": ignore})}
    assert found == {f"shop/{folder}/CLAUDE.md" for folder in ("desk/till", "old", "tmp-notes")}


@pytest.mark.parametrize(
    ("end", "is_followed"),
    [
        *((end, True) for end in (":", ".", ",", ";", "!", "?", "]", ").")),
        ('"', False),
        (":12", False),
    ],
)
def test_an_import_may_end_a_clause(listed, end, is_followed):
    files = listed("claude", {"shop/CLAUDE.md": f"See @a.md{end} now\n", "shop/a.md": "x\n"})
    assert (("shop/a.md", "always") in whens(files)) == is_followed


def test_an_index_is_cut_by_characters_and_not_by_bytes(listed, tmp_path):
    write(memory_of(tmp_path / "shop", tmp_path), {"MEMORY.md": f"- {'窯' * 120}\n" * 190})
    assert [file.cut for file in listed("claude", {})] == [()]


def test_the_switches_of_the_environment(listed, tmp_path, monkeypatch):
    files = {"shop/CLAUDE.md": "x\n", ".claude/settings.json": '{"autoMemoryEnabled": false}'}
    files[".claude/projects/named/memory/MEMORY.md"] = "x\n"
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "named")
    assert [file.when for file in listed("claude", files)] == ["always"]
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / ".claude"))
    assert [file.when for file in listed("claude", files)] == ["always", "never"]
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "0")
    assert [file.when for file in listed("claude", files)] == ["always", "always"]
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1")
    assert [file.when for file in listed("claude", files)] == ["never", "never"]


@pytest.mark.parametrize("plugin", ["agents-md@builtin", "cc-plugin-agents-md@builtin"])
def test_a_managed_drop_in_may_set_the_plugin_by_either_name(listed, plugin):
    options = {plugin: {"options": {"instructionFiles": "claude-md-and-agents-md"}}}
    files = {"managed/managed-settings.d/10.json": json.dumps({"pluginConfigs": options})}
    files |= {"shop/CLAUDE.md": "x\n", "shop/AGENTS.md": "x\n"}
    assert [file.when for file in listed("claude", files)] == ["always", "always"]


def test_an_import_from_above_the_start_waits_for_approval(listed, tmp_path):
    files = {"shop/CLAUDE.md": "@a.md\n", "shop/a.md": "x\n", "shop/till/b": ""}
    assert ("shop/a.md", "never") in whens(listed("claude", files, start="shop/till"))
    approved = {str(tmp_path / "shop"): {"hasClaudeMdExternalIncludesApproved": True}}
    files[".claude.json"] = json.dumps({"projects": approved})
    assert ("shop/a.md", "always") in whens(listed("claude", files, start="shop/till"))
