import pytest

from support import text, tree, write

SIZES = {"Glazes": 60, "Kilns": 40, "Clay": 110}
FULL = "# Studio\n" + "".join(
    f"\n## {title}\n" + "".join(f"- {title} note {n}\n" for n in range(count))
    for title, count in SIZES.items()
)


@pytest.fixture
def studio(open_store):
    return open_store({"MEMORY.md": FULL}, "claude")


def test_from_over_the_limit_to_under_it_and_back(browse, studio):
    before = tree(studio.root)
    user = browse(studio, (80, 24)).go_to("Studio").press("B")
    assert user.screen.count("217 of 200 lines over!") == 2
    assert "S sort" in user.screen
    user.press("enter")
    assert "Nothing is ticked" in user.screen
    user.press("j", "space")
    assert "158 of 200 lines" in user.screen
    user.press("a")
    assert "116 of 200 lines" in user.screen
    user.press("enter", "escape")
    assert "116 of 200 lines" in user.screen
    assert tree(studio.root) == before
    user.press("enter", "enter")
    assert set(tree(studio.root)) == {"MEMORY.md", "glazes.md", "archive/kilns.md"}
    assert len(text(studio, "MEMORY.md").splitlines()) == 116
    kept = {line for path in tree(studio.root) for line in text(studio, path).splitlines()}
    assert kept >= set(FULL.splitlines())
    user.press("u")
    assert tree(studio.root) == before


def test_what_the_agent_writes_meanwhile_is_kept(browse, studio):
    user = browse(studio).go_to("Studio").press("B", "j", "space")
    write(studio.root, {"MEMORY.md": FULL + "- A late note\n"})
    user.press("enter", "enter")
    assert text(studio, "MEMORY.md").endswith("- A late note\n")
    assert "Glazes note 59" in text(studio, "glazes.md")


def test_the_weekly_review_offers_it(browse, studio):
    user = browse(studio).press("w")
    assert "make room…" in user.screen
    user.press("enter", "space", "enter", "enter")
    assert "✓ Make room in MEMORY.md" in user.screen
    assert "Clay note 109" in text(studio, "clay.md")


def test_the_key_says_when_there_is_no_such_file(user):
    assert "loaded at every start" in user.press("B").toast


def test_from_any_entry_the_key_opens_the_fullest_file(browse, open_store):
    user = browse(open_store({"MEMORY.md": FULL, "kiln.md": "# Kiln\n"}, "claude"))
    assert "Make room in MEMORY.md" in user.go_to("Kiln").press("B").screen


def test_the_review_asks_once_about_a_file_that_is_cut(browse, studio):
    user = browse(studio).press("w")
    assert "will never load line 201" in user.screen and "“Clay”" in user.screen
    assert "m  make room" in user.screen
    assert "Unsafe or cut off" not in user.screen


def test_a_section_moves_into_an_entry_that_exists_with_the_persons_hook(browse, open_store):
    index = (
        "- [Kiln](kiln.md) — How it is fired\n\n## Shelves\n\n- Washed in May\n- Of cordierite\n"
    )
    broker = open_store({"MEMORY.md": index, "kiln.md": "# Kiln\n\n- Fired on Mondays\n"}, "claude")
    user = browse(broker).press("B", "i", "=Kiln", "enter")
    assert "How it is fired; Washed in May" in user.screen
    assert "+ - Washed in May" in user.press("ctrl+u", "=Firing, shelves", "enter", "enter").screen
    user.press("enter")
    assert text(broker, "MEMORY.md") == "- [Kiln](kiln.md) — Firing, shelves\n"
    assert "## Shelves\n\n- Washed in May\n- Of cordierite\n" in text(broker, "kiln.md")
