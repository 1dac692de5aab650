import pytest

from memtend.core.search.as_of import AsOf

MOVED = """# Ada

## Facts

- 2026-05-02 · stated · Workshop is in the net loft

## History

- 2025-01-10 · observed · Workshop is in the tannery (superseded 2026-05-02)
"""


def paths(broker, query, **options):
    return [hit.path for hit in broker.search(query, **options)]


@pytest.mark.parametrize("fact", ["Decided on Postgres for orders", "Decision: use Postgres"])
def test_a_question_finds_the_decision(store, fact):
    broker = store(
        {
            "a.md": "# Backups\n\n- When Postgres is idle, we dump Postgres\n",
            "b.md": "# Lunch\n\n- We decided on soup\n",
            "c.md": f"# Orders\n\n- Postgres has 9 tables\n- 2026-03-04 · stated · {fact}\n",
        }
    )
    hit = broker.search("When did we decide on Postgres?")[0]
    assert (hit.path, hit.line, hit.date, hit.source) == ("c.md", 4, "2026-03-04", "stated")


@pytest.mark.parametrize("wait", [True, False])
def test_irregular_forms_match(store, wait):
    (hit,) = store({"a.md": "- Ada bought a press\n"}).search("buying", wait=wait)
    assert hit.marks == ("bought",)


def test_words_in_neighbouring_facts_beat_distant_ones(store):
    broker = store({"a.md": "- Kiln\n- Tea\n- Cracked\n", "b.md": "- Tea\n- Kiln\n- Cracked\n"})
    assert paths(broker, "kiln cracked") == ["b.md", "a.md"]


@pytest.mark.parametrize("wait", [True, False])
@pytest.mark.parametrize(
    "when", ["in March", "in March 2025", "on 4 March 2025", "on 2025-03-04", "2025-03", "in 2025"]
)
def test_a_date_in_the_question_finds_the_fact_of_that_date(store, when, wait):
    other = "- 2026-07-09 · stated · Fired the kiln\n"
    broker = store({"a.md": other, "b.md": f"{other}- 2025-03-04 · stated · Fired the kiln\n"})
    hit = broker.search(f"What was fired {when}?", wait=wait)[0]
    assert (hit.path, hit.line) == ("b.md", 2)


def test_a_bare_month_is_a_word(store):
    broker = store({"a.md": "- 2026-04-09 · stated · Tea\n", "b.md": "- April runs the shop\n"})
    assert paths(broker, "april") == ["b.md"]


@pytest.mark.parametrize("literal", [True, False])
def test_only_the_facts_of_that_day_match(open_store, literal):
    broker = open_store({"ada.md": MOVED}, "clawic")

    def found(query, day):
        hits = broker.search(query, literal=literal, as_of=day and AsOf(day))
        return [(hit.line, hit.historical, hit.date, hit.source) for hit in hits]

    assert found("tannery", None) == [(9, True, "2025-01-10", "observed")]
    assert found("workshop", "2025-06-01") == [(9, False, "2025-01-10", "observed")]
    assert found("workshop", "2026-05-02") == [(5, False, "2026-05-02", "stated")]
    assert found("loft", "2025-06-01") == found("tannery", "2026-06-01") == []
    assert found("ada", "2024-01-01") == []


def test_an_undated_fact_cites_its_entry(store):
    (hit,) = store({"a.md": "---\nupdated: 2026-02-03\n---\n- Kiln\n"}).search("kiln")
    assert (hit.date, hit.source) == ("2026-02-03", None)


@pytest.mark.parametrize(
    ("query", "suggested"),
    [
        ("porsalin", ["porcelain"]),
        ('"glaze blue"', ["glaze blue"]),
        ("glaze tag:none", ["glaze"]),
        ("blueglaze", ["blue glaze"]),
        ("zzzz", []),
    ],
)
def test_a_miss_has_suggestions(store, query, suggested):
    broker = store({"a.md": "- A blue glaze on porcelain\n"})
    assert paths(broker, query) == []
    assert broker.suggest(query) == suggested


def test_a_word_that_has_left_the_files_is_not_suggested(store):
    broker = store({"a.md": "- Glazing\n", "b.md": "- Glazed\n", "c.md": "- Tea\n"})
    broker.update_index()
    assert "glazing" in broker.suggest("glasing")
    (broker.root / "a.md").write_text("- Coffee\n")
    broker.refresh()
    assert "glazing" not in broker.suggest("glasing")


def test_a_secret_is_not_suggested(store):
    broker = store({"a.md": "- The wifi password is heronsgate-7712\n"})
    broker.update_index()
    assert broker.suggest("haronsgate") == []
    assert broker.suggest("pazzwurd") == ["password"]


def test_hot_then_warm_then_cold(open_store):
    warm = "# Kiln\n\n- The kiln is gas\n"
    hot = "# Hot cache\n\n- The kiln is booked\n" + "- Something else entirely\n" * 40
    files = {"hot-cache.md": hot, "research/a.md": warm, "archive/2026-01-02-a.md": warm}
    hits = open_store(files, "tiered").search("kiln")
    assert [(hit.path, hit.historical) for hit in hits] == list(
        zip(files, (False, False, True), strict=True)
    )


@pytest.mark.parametrize(
    "definition",
    [
        "- **MOQ**: minimum order quantity, as the mill sets it",
        "MOQ — minimum order quantity",
        "| Term | Meaning |\n|---|---|\n| MOQ | Minimum order quantity |",
        "## MOQ\n\nMinimum order quantity. The mill sets it.",
    ],
)
def test_glossary_terms_are_expanded_both_ways(open_store, definition):
    files = {
        "glossary.md": f"# Glossary\n\n{definition}\n",
        "research/a.md": "- The minimum order quantity is 40\n",
        "research/b.md": "- Their MOQ is 90\n",
        "research/c.md": "- Order more tea\n",
    }
    broker = open_store(files, "tiered")
    expected = ["glossary.md", "research/a.md", "research/b.md"]
    assert sorted(paths(broker, "moq")) == expected
    *with_every_word, with_one_word = paths(broker, "minimum order quantity")
    assert (sorted(with_every_word), with_one_word) == (expected, "research/c.md")
