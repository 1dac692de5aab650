import re

import pytest
from pottery import NODE, RULE, SKILL, pottery

from support import text, tree

CLEAR = ("f7", "backspace")


@pytest.fixture
def project(tmp_path):
    return pottery(tmp_path)


@pytest.fixture
def potter(project, browse, open_store):
    return browse(open_store(project / ".agents/memory"), (80, 24))


def test_flag_raise_and_distil(potter, project):
    potter.go_to("scrape").press("p")
    assert text(potter.browser.broker, "firings.md") == NODE.replace(
        "run:", "run: → promote?"
    ).replace("2026-09", "2026-12")
    potter.press("p")
    before = tree(project)
    potter.press("p", "enter", "enter")
    assert "own text" in potter.screen
    potter.press(*CLEAR, "=" + RULE, "tab", "=Glaze runs")
    assert "It passes" in potter.screen
    potter.press("enter", "enter")
    skill = (project / ".agents/skills/shelf-care/SKILL.md").read_text()
    assert skill == SKILL.replace("Brush kiln wash on a bare shelf.", RULE)
    assert "\nGlaze runs\n" in text(potter.browser.broker, "firings.md")
    potter.press("u")
    assert tree(project) == before


def test_from_the_review_into_a_new_skill(potter, project):
    potter.press("w")
    for _ in range(5):
        if "distil it into a skill" not in potter.screen:
            potter.press("n")
    potter.press("m", "=recoating", "enter", *CLEAR, "=" + RULE, "enter", "enter")
    assert (project / ".agents/skills/recoating/SKILL.md").read_text().endswith(f"- {RULE}\n")
    assert "Wipe" not in text(potter.browser.broker, "firings.md")


def test_escape_asks_before_dropping_a_rule(potter, project):
    before = tree(project)
    potter.press("ctrl+p", "=procedures", "enter", "enter", "enter", "=x", "escape")
    assert "Drop what you typed?" in potter.screen
    potter.press("y")
    assert tree(project) == before


def test_a_long_procedure_shows_that_it_is_cut(project, browse, open_store):
    store = project / ".agents/memory"
    (store / "glazes.md").write_text(f"# Glazes\n\n- Always stir {'and stir ' * 9}→ promote?\n")
    user = browse(open_store(store), (80, 24)).press("ctrl+p", "=procedures", "enter")
    assert re.search("… +glazes · ", user.screen)
