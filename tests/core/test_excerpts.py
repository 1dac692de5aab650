"""Quoting stored text in a message."""

import pytest

from memtend.core import supersede
from memtend.core.agents.hermes.screening import objection_to
from memtend.core.review.hooks import describe
from memtend.core.review.session import Review
from memtend.core.text.excerpts import excerpt
from support import NOW


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("**Why:** it **runs `a**b` twice**", "Why: it runs `a**b` twice"),
        ("Lint `src/**/*.py` and `lib/**`", "Lint `src/**/*.py` and `lib/**`"),
        ("Lint src/**/*.py and lib/**/*.js", "Lint src/**/*.py and lib/**/*.js"),
        ("One\ntwo " + "x" * 80, "One two " + "x" * 51 + "…"),
    ],
)
def test_an_excerpt_loses_its_bold_and_keeps_its_globs(text, quoted):
    assert excerpt(text) == quoted


def test_a_hook_keeps_a_glob():
    assert describe(["**Lint** `src/**/*.py`"], []).startswith("Lint src/**/*.py.")


def test_a_keeper_does_not_show_a_password_that_has_stars(open_store):
    note = "- Decided to keep Xk9**vQ72mzLp4 for the box\n- The password is Xk9**vQ72mzLp4\n"
    broker = open_store({"MEMORY.md": "# M\n", f"memory/{NOW.date()}.md": note}, "openclaw")
    reasons = " ".join(
        reason.sentence for one in Review(broker).items() for reason in one.finding.reasons
    )
    assert "Decided to keep" in reasons and "vQ72" not in reasons


def test_an_abbreviation_ends_no_sentence(open_store):
    view = open_store({"a.md": "- Use a clear glaze, e.g. Celadon for mugs\n"}).view
    assert not supersede(view, "a", "Celadon", "Use Tenmoku").warnings


def test_a_hook_has_no_part_of_a_key():
    key = "ghp_" + "q7Lm2Zr9Tb4Wx8Kd1c" * 2
    assert describe([f"Deploy {key}"], []).startswith("Deploy…")


def test_what_hermes_objects_to_is_quoted_without_part_of_a_key():
    key = "ghp_" + "q7Lm2Zr9Tb4Wx8Kd1c" * 2
    said = objection_to(f"cat the deploy notes, which have {key} and are in .env", is_memory=True)
    assert "cat the deploy notes" in said and key[:8] not in said
