import pytest
from projects import entry

from memtend.core.actions.corrections import correct
from memtend.core.actions.echoes import find_echoes
from memtend.core.actions.facts import retract, supersede
from memtend.core.errors import Clash, MemtendError
from memtend.core.plan import Correction
from support import TODAY, ref, text, tree


@pytest.mark.parametrize(
    ("before", "quote", "new", "after"),
    [
        ("- Fire on Fridays, at six\n", "on Fridays", "on Mondays", "- Fire on Mondays, at six\n"),
        ("Fire on\nfridays. Cool\nslowly.\n", "on fridays", "daily", "Fire daily. Cool\nslowly.\n"),
        ("> Fire on\n> fridays\n", "on fridays", "daily", "> Fire daily\n"),
        (
            "- Fire at six\r\n- Cool\r\n",
            "six\n- Cool",
            "ten\n- Wait",
            "- Fire at ten\r\n- Wait\r\n",
        ),
        ("- Tea\n- Gin ^g\n  - dry\n", "Gin", "", "- Tea\n- dry\n"),
        ("- Tea\n- Gin\n- Rum\n- Ale\n", "- Gin\n- Rum", "", "- Tea\n- Ale\n"),
        ("Tea is hot. Gin is cold. Rum is not.\n", "Gin is cold.", "", "Tea is hot. Rum is not.\n"),
        ("Tea.\n\n**Why:** It is hot.\n", "It is hot.", "", "Tea.\n"),
        ("## Open work\n\n- Tea\n", "Open", "Past", "## Past work\n\n- Tea\n"),
        (
            "| a | b |\n|---|---|\n| Tea  | hot |\n",
            "Tea | hot",
            "Tea | cold",
            "| a | b |\n|---|---|\n| Tea  | cold |\n",
        ),
        (
            "---\ndescription: Hot tea\n---\n",
            "Hot",
            "Cold: #1",
            '---\ndescription: "Cold: #1 tea"\n---\n',
        ),
        (
            '---\ndescription: "A \\"hot\\" tea"\n---\n',
            '"hot"',
            "cold",
            '---\ndescription: "A cold tea"\n---\n',
        ),
        (
            "- Tea\n\n## History\n- Tea   (superseded 2026-01-01)\n",
            "Tea",
            "Gin",
            "- Gin\n\n## History\n- Tea   (superseded 2026-01-01)\n",
        ),
    ],
)
def test_only_the_quote_changes(open_store, before, quote, new, after):
    broker = open_store({"a.md": before}, "plain")
    broker.apply(correct(broker.view, [Correction(ref(broker.view, "a.md", quote), new)]))
    assert text(broker, "a.md") == after


def test_history_is_kept_only_where_it_was_true_and_the_agent_knows_history(sample):
    path, before = "people/ada-quill.md", tree(sample.root)
    correction = Correction(ref(sample.view, path, "a small heron"), "a small crane", was_true=True)
    sample.apply(correct(sample.view, [correction]))
    facts, history = text(sample, path).split("## History")
    assert f"{TODAY} · stated" in facts and "crane" in facts and "heron" in history
    sample.undo()
    sample.apply(correct(sample.view, [correction._replace(was_true=False)]))
    assert "heron" not in text(sample, path) and tree(sample.root) != before


def test_words_that_have_gone_or_would_break_the_frontmatter_are_refused(open_store):
    view = open_store({"a.md": "---\ntype: x\n---\n- Tea\n"}, "plain").view
    with pytest.raises(Clash):
        correct(view, [Correction(ref(view, "a.md", "Tea")._replace(text="Gin"), "Rum")])
    with pytest.raises(MemtendError, match="frontmatter"):
        correct(view, [Correction(ref(view, "a.md", "type: x\n---"), "type: [x")])


def test_a_section_goes_with_what_is_under_it(open_store):
    broker = open_store({"a.md": "## A\n\n- x\n\n### B\n\n- y\n\n## C\n\n- z\n"}, "plain")
    broker.apply(correct(broker.view, [Correction(ref(broker.view, "a.md", "A"), "")]))
    assert text(broker, "a.md") == "## C\n\n- z\n"


@pytest.mark.parametrize("action", [retract, lambda *given: supersede(*given, "Use the van")])
def test_the_description_and_row_are_listed_though_their_words_differ(open_store, action):
    files = {"MEMORY.md": "- [A](a.md) — two wheels\n", "a.md": entry("Cycling", "Deliver by bike")}
    view = open_store(files, "claude").view
    echoes = find_echoes(view, action(view, "a", "bike"), lambda text: [])
    assert [(e.place, e.mended, e.repeats) for e in echoes] == [
        ("description", "Cycling", False),
        ("index", "two wheels", False),
    ]
