from pottery import RULE, SKILL, pottery

from support import tree


def test_list_flag_and_distil(tmp_path, monkeypatch, run, ask):
    project = pottery(tmp_path)
    monkeypatch.chdir(project / ".agents/memory")
    assert [one["trigger"] for one in ask("distill")] == ["procedure"]
    for trigger in ("flagged", "raised"):
        run("distill", "firings", "Wipe", "--flag")
        assert [one["trigger"] for one in ask("distill")] == [trigger]
    assert ask("distill", "firings", "Wipe")["skill"] == "shelf-care"
    before = tree(project)
    assert "consent" in run("distill", "firings", "Wipe", "--rule", RULE, status=3).stderr
    run("distill", "firings", "Wipe", "--rule", "Wait a day", "--yes", status=3)
    run("distill", "firings", "--rule", RULE, status=2)
    assert tree(project) == before
    run("distill", "firings", "Wipe", "--rule", RULE, "--yes")
    assert (project / ".agents/skills/shelf-care/SKILL.md").read_text() == f"{SKILL}- {RULE}\n"
    assert ask("distill") == []


def test_a_store_outside_a_project_is_refused(store, run):
    assert "not in a project" in run("distill", status=3).stderr


def test_a_long_procedure_shows_that_it_is_cut(tmp_path, run):
    store = pottery(tmp_path) / ".agents/memory"
    (store / "glazes.md").write_text(f"# Glazes\n\n- Always stir {'and stir ' * 9}→ promote?\n")
    assert "…  (" in run("distill", "glazes", "--store", store).stdout
