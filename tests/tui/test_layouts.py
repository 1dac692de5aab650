"""The browser on the other layouts, and among several stores."""

import shutil

import pytest

from support import PROJECT, text, write


@pytest.fixture
def layout(tmp_path, open_store, browse):
    def opened(name, **files):
        root = shutil.copytree(PROJECT / "cli/samples" / name, tmp_path / "copy")
        return browse(open_store(write(root, files)))

    return opened


def test_the_gauge_warns_and_the_cut_is_drawn(layout):
    notes = "".join(f"- note {n}\n" for n in range(1, 206))
    user = layout("claude", **{"MEMORY.md": notes}).press("g", "l", "G")
    header, *lines = user.screen.splitlines()
    cut = next(i for i, line in enumerate(lines) if "loads nothing past here" in line)
    assert "102% over!" in header
    assert "note 200" in lines[cut - 1] and "note 201" in lines[cut + 1]


def test_a_cut_in_the_middle_is_marked_at_both_ends(layout):
    notes = "".join(f"- note {n:<3} {'.' * 38}\n" for n in range(1, 403))
    user = layout("openclaw", **{"MEMORY.md": notes}).go_to("note 300").press("l", "k", "k")
    lines = user.screen.splitlines()
    start = next(i for i, line in enumerate(lines) if "the agent cuts lines 299 to 303" in line)
    assert "note 298" in lines[start - 1] and "note 299" in lines[start + 1]
    assert "loading resumes here" in lines[start + 6] and "note 304" in lines[start + 7]


def test_tiers_are_in_the_tree_and_one_key_approves(layout):
    user = layout("tiered").go_to("recipes bring visitors")
    assert all(tier in user.screen for tier in ("HOT", "WARM", "COLD", "[advisory]"))
    assert "[advisory]" not in user.press("Y").screen
    assert "skill_inferred" not in text(user.app.broker, "decisions.md")
    user.press("N", "=sowing: when seed goes in", "enter")
    assert "when seed goes in" in text(user.app.broker, "glossary.md")


def test_promote_moves_a_crux_memory_and_is_refused_elsewhere(layout, user):
    crux = layout("crux").press("/", "=type:learning", "enter")
    old = crux.browser.path
    crux.press("+", "enter")
    assert "promoted_from" in text(crux.app.broker, old.replace("/learning/", "/core/"))
    assert "nothing to promote" in user.press("+").toast


def test_a_finding_is_marked_and_mended(browse, sample):
    write(sample.root, {"people/zed.md": "# Zed\n\n**Keywords:** z\n"})
    user = browse(sample)
    assert user.browser.index.severities.keys() >= {"people/zed.md"}
    user.press("C", "A", "enter", "enter")
    assert "| Zed |" in text(sample, "people/INDEX.md")
    assert not user.browser.index.severities


def test_a_hit_in_another_store_opens_it_there(user, tmp_path):
    other = write(tmp_path / ".claude/projects/x/memory", {"MEMORY.md": "# M\n\n- Likes quinces\n"})
    assert "Likes quinces" in user.press("F", "=quinces").screen
    user.app.exit = lambda going: setattr(user, "going", going)
    user.press("enter")
    del user.app.exit
    assert user.going == (other, "claude", ("quinces", "MEMORY.md", 3))
