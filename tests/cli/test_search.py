import pytest


@pytest.fixture
def kiln(store):
    (store / "kiln.md").write_text(
        "# Kiln\n\n## Facts\n\n- 2026-05-02 · stated · Burns propane\n\n## History\n\n"
        "- 2025-01-10 · observed · Burns driftwood (superseded 2026-05-02)\n"
    )


def test_hits_are_cited_unless_the_store_says_not_to(store, kiln, run, ask):
    assert run("search", "propane").stdout == "kiln.md:5  2026-05-02 stated  Burns propane\n"
    (store / "config.yaml").write_text("recall_citations: false\n")
    assert run("search", "propane").stdout == "kiln.md:5  Burns propane\n"
    (hit,) = ask("search", "propane")
    assert (hit["date"], hit["source"]) == ("2026-05-02", "stated")


@pytest.mark.parametrize("more", [[], ["--literal"], ["--all"]])
def test_as_of(store, kiln, run, more):
    assert "(superseded)" in run("search", "driftwood", *more).stdout
    assert (
        "(superseded) Burns" not in run("search", "driftwood", "--as-of=2025-06-01", *more).stdout
    )
    run("search", "propane", "--as-of=2025-06-01", *more, status=1)
    run(
        "edit",
        "kiln",
        "--stdin",
        input=(store / "kiln.md").read_text() + "\n## Notes\n\nZinc lid\n",
    )
    run("search", "zinc", *more)
    run("search", "zinc", "--as-of=2026-06-01", *more, status=1)
    assert "not a date" in run("search", "propane", "--as-of=soon", *more, status=2).stderr


def test_a_miss_suggests_on_stderr(kiln, run):
    result = run("search", "dryftwud", "--json", status=1)
    assert (result.stdout, result.stderr) == ("[]\n", "Try: driftwood\n")


@pytest.mark.parametrize("more", [[], ["--literal"], ["--all"]])
def test_a_snippet_that_cuts_through_a_secret_is_masked(store, run, more):
    token = "ghp_" + "Zq7Lm2Xc9Vb4" * 3
    (store / "kiln.md").write_text(f"- Propane {'and so on ' * 13}{token}\n")
    shown = run("search", "propane", *more).stdout
    assert "…" in shown
    assert "Zq7L" not in shown


def test_an_exclusion_is_not_taken_for_an_option(store, ask):
    def folders(*query):
        return {hit["path"].split("/")[0] for hit in ask("search", *query, "--limit", "0")}

    everywhere = folders("plate")
    assert {"people", "decisions"} <= everywhere
    for query in (["plate -in:people"], ["-in:people plate"], ["plate", "-in:people"]):
        assert folders(*query) == everywhere - {"people"}
