"""What follows the text that `extract` moves."""

import pytest

from memtend.core.actions.extract import extract
from support import text

SITE = "[ref]: https://kiln.example"


def extracted(open_store, files, part):
    broker = open_store({"b.md": "# B\n", **files})
    broker.apply(extract(broker.view, "a", part, "b"))
    return [text(broker, f"{name}.md") for name in "abc" if broker.view.exists(f"{name}.md")]


def test_definitions_move_or_are_copied_if_still_in_use(open_store):
    note = "[^m]: Says [ref]\n\n    And more."
    source = f"- Hot[^m]\n- Buy [it][ref]\n\n{note}\n\n{SITE}\n"
    left, arrived = extracted(open_store, {"a.md": source}, "Hot")
    assert left == f"- See [B](b.md)\n- Buy [it][ref]\n\n{SITE}\n"
    assert arrived == f"# B\n- Hot[^m]\n\n{note}\n\n{SITE}\n"


def test_a_definition_within_the_section_stays_for_those_who_use_it(open_store):
    source = f"Buy [it][ref]\n\n## Oven\nHot\n\n{SITE}\n"
    left, arrived = extracted(open_store, {"a.md": source}, "Oven")
    assert SITE in left and arrived.count(SITE) == 1


def test_labels_and_ids_that_the_target_has_are_renamed(open_store):
    files = {
        "a.md": "- Hot[^m] ^c6\n\n[^m]: Ada\n",
        "b.md": "Cold[^m] ^c6\n\n[^m]: Bob\n",
        "c.md": "[[a#^c6]] [[b#^c6]]\n",
    }
    _, arrived, linking = extracted(open_store, files, "Hot")
    assert arrived == "Cold[^m] ^c6\n\n- Hot[^m-2] ^c6-2\n\n[^m]: Bob\n\n[^m-2]: Ada\n"
    assert linking == "[[b#^c6-2]] [[b#^c6]]\n"


@pytest.mark.parametrize(
    ("link", "mended"),
    [
        ("![[a#^c6|six]]", "![[b#^c6|six]]"),
        ("[[a#Oven]]", "[[b#Oven]]"),
        ("[[a#Oven#Fan speed]]", "[[b#Oven#Fan speed]]"),
        ("[fan](a.md#fan-speed)", "[fan](b.md#fan-speed)"),
        ("[six](a.md#%5Ec6)", "[six](b.md#%5Ec6)"),
        ("[[a#Flour]] [[a]] [[a#^rye]]", "[[a#Flour]] [[a]] [[a#^rye]]"),
    ],
)
def test_links_to_what_moves_follow_it(open_store, link, mended):
    source = "## Oven\n- Six ^c6\n\n### Fan speed\n[[#Flour]] [[#^c6]]\n\n## Flour\n[[#^c6]] ^rye\n"
    left, arrived, linking = extracted(open_store, {"a.md": source, "c.md": link}, "Oven")
    assert linking == mended
    assert "[[b#^c6]] ^rye" in left and "[[a#Flour]] [[#^c6]]" in arrived


@pytest.mark.parametrize("source", ["1. Wet\n2. Hot\n3. Dry\n", "> - Wet\n> - Hot\n> - Dry\n"])
def test_the_pointer_keeps_its_list_whole(open_store, source):
    left, _ = extracted(open_store, {"a.md": source}, "Hot")
    assert left == source.replace("Hot", "See [B](b.md)")


def test_a_section_joins_its_namesake_without_changing_lead_ins(open_store):
    files = {"a.md": "## Diet\n- figs\n", "b.md": "## Diet\nForbidden:\n- nuts\n"}
    assert extracted(open_store, files, "Diet")[1] == "## Diet\n- figs\n\nForbidden:\n- nuts\n"
