import pytest

from memtend.core import confirm, doubt, merge, move, new, set_fields
from memtend.core.check_context import check_context
from memtend.core.errors import MemtendError
from memtend.core.truth.duplicate_entries import duplicate_entry_findings
from support import text

USAGE = "# Usage\n- {}\n"
GRAPH = {
    "logseq/config.edn": "{}\n",
    "pages/Wheel.md": USAGE.format("Centre the clay"),
    "pages/Shop___Kiln.md": USAGE.format("Let it cool"),
    "pages/Shop%2FSink.md": USAGE.format("No slip down the drain"),
    "pages/g.md": "title:: Glazes\nalias:: Slips, [[Washes]]\n\n- title:: Not this\n",
    "journals/2024_03_04.md": "- Fired [[Shop/Kiln]] with [[glazes]] and [[Washes]]\n",
    "logseq/bak/pages/Wheel/2024-01-01.md": "- Centre the clay\n",
    "logseq/.recycle/pages_Old.md": "- Centre the clay\n",
    "logseq/version-files/local/Wheel.md": "- Centre the clay\n",
}
JOURNAL = "journals/2024_03_04.md"


@pytest.fixture
def graph(open_store):
    return open_store(GRAPH)


def test_pages_are_titled_as_logseq_does_and_backups_are_skipped(graph):
    titles = {card.title for card in graph.view.cards.values()}
    assert titles == {"Wheel", "Shop/Kiln", "Shop/Sink", "Glazes", "2024_03_04"}
    assert [hit.path for hit in graph.search("centre")] == ["pages/Wheel.md"]
    assert not list(duplicate_entry_findings(check_context(graph)))


def test_without_its_config_a_folder_is_no_graph(open_store):
    view = open_store({path: GRAPH[path] for path in GRAPH if path.endswith(".md")}).view
    assert view.card("pages/Wheel.md").title == "Usage" and len(view.cards) == 8


def test_a_journal_is_dated_by_its_name(graph):
    assert graph.view.card(JOURNAL).updated == graph.search("fired")[0].date == "2024-03-04"


def test_a_link_follows_the_pages_title_and_not_its_file(graph):
    graph.apply(move(graph.view, "pages/g.md", "pages/h"))
    graph.apply(move(graph.view, "pages/Shop___Kiln.md", "pages/Yard___Kiln"))
    assert text(graph, JOURNAL) == GRAPH[JOURNAL].replace("Shop/", "Yard/")
    graph.apply(set_fields(graph.view, "Glazes", {"title": "Colours"}))
    assert text(graph, "pages/h.md") == GRAPH["pages/g.md"].replace("Glazes", "Colours")
    assert text(graph, JOURNAL) == "- Fired [[Yard/Kiln]] with [[Colours]] and [[Washes]]\n"


def test_a_new_page_is_named_by_its_title(graph):
    graph.apply(new(graph.view, "Pug Mill"))
    assert graph.view.card("pages/Pug Mill.md").title == "Pug Mill"


@pytest.mark.parametrize(
    ("page", "fields", "expected"),
    [
        ("alias:: Slips\n\n- Dip\n", {"status": "ok"}, "alias:: Slips\nstatus:: ok\n\n- Dip\n"),
        ("- alias:: Slips\n- Dip\n", {"tags": "a, b"}, "- alias:: Slips\n  tags:: a, b\n- Dip\n"),
        ("- Dip\n", {"keywords": "wet"}, "tags:: wet\n\n- Dip\n"),
        ("Tags:: wet\n\n- Dip\n", {"tags": ""}, "- Dip\n"),
        ("- tags:: wet\n  cone:: 6\n- Dip\n", {"tags": ""}, "- cone:: 6\n- Dip\n"),
    ],
)
def test_a_field_is_one_of_the_properties_that_open_the_page(open_store, page, fields, expected):
    graph = open_store({"logseq/config.edn": "{}\n", "pages/Glazes.md": page})
    graph.apply(set_fields(graph.view, "Glazes", fields))
    assert text(graph, "pages/Glazes.md") == expected


def test_a_merge_pools_the_properties_and_leaves_links_by_alias_alone(open_store):
    graph = open_store(
        {
            "logseq/config.edn": "{}\n",
            "pages/Glazes.md": "alias:: Slips\ncone:: 6\n\n- Dip twice\n",
            "pages/Shop___Stains.md": "alias:: Washes\ncone:: 10\ntags:: [[wet]]\n\n- Brush on\n",
            JOURNAL: "- Mixed [[Slips]]\n",
        }
    )
    graph.apply(merge(graph.view, "Glazes", "Shop/Stains", into="Glazes"))
    assert text(graph, "pages/Glazes.md") == (
        "alias:: Slips, Washes, Shop/Stains\ncone:: 6\ntags:: [[wet]]\n\n"
        "- Dip twice\n- Other cone: 10\n- Brush on\n"
    )
    assert text(graph, JOURNAL) == "- Mixed [[Slips]]\n"
    assert graph.view.card("pages/Glazes.md").tags == ["wet"]


@pytest.mark.parametrize("action", [confirm, doubt])
def test_a_property_of_the_page_takes_no_note(graph, action):
    with pytest.raises(MemtendError, match="would become part of its value"):
        action(graph.view, "Glazes", "alias::")
