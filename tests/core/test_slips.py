"""Small inputs that look like something else."""

import pytest

from memtend.core.actions.make_rule import left_out
from memtend.core.checks.health import health_findings
from memtend.core.distill.plan import _flagged
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document


@pytest.mark.parametrize("said", ["Top 3 decisions 2026", "Sold 12 markers 2026"])
def test_a_word_that_starts_like_a_month_is_none(said):
    assert not first_date(said) and first_date("3 December 2026") == "2026-12-03"


@pytest.mark.parametrize("tail", [b"- Even\r\n", b"- Uneven\n"])
def test_a_utf_16_file_with_a_utf_8_tail_is_reported(open_store, tail):
    view = open_store({"a.md": "- Kiln\r\n".encode("utf-16") + tail}).view
    assert "mixed-encoding" in [found.rule for found in health_findings(view)]


def test_a_flag_leaves_a_block_id_at_the_end():
    assert _flagged("- Always run it ^c6").endswith("promote? ^c6")


def test_a_row_under_another_heading_is_not_of_the_table():
    doc = Document("a.md", b"| Item | Price |\n|---|---|\n| Clay | 4 |\n\n## Who\n\n| Ann | x |\n")
    assert doc.tables[0].rows == [2]


def test_a_description_is_not_said_by_a_part_of_a_word():
    doc = Document("a.md", b"---\ndescription: use cat\n---\nNever use catgut\n")
    assert left_out(doc, "Never use catgut") == ["use cat"]
