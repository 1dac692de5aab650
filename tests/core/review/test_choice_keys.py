"""A key means the same in every session."""

import ast
import re

import pytest

from memtend.cli.demo import open_demo
from memtend.core.agents.registry import LAYOUTS
from memtend.core.review.deletion import WHAT_HAS_ENDED
from memtend.core.review.session import Review
from repositories import needs_git
from support import PROJECT

MEANINGS = {
    "x": r"\b(remove|drop|revert|take .* out)\b",
    "s": r"\b(correct|supersede|shorten)\b",
    "d": r"\bdoubt\b",
    "e": r"\b(edit|in your words)\b",
    "y": r"\b(keep|leave|true|go on|no secret|copy nothing)\b",
}
THE_SCREENS_OWN = {*"nzNouAqjkgGJK?", "space", "enter", "escape"}


def fits(key, label):
    return key not in THE_SCREENS_OWN and bool(re.search(MEANINGS.get(key, ""), label))


def written_choices():
    """Each call in core that makes a choice from a key, with its label if that is written there."""
    for file in (PROJECT / "core").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if not (isinstance(node, ast.Call) and len(node.args) > 1):
                continue
            key, label = node.args[:2]
            makes = re.search(r"(?i)choice$|^(no_change|into|keep)$", ast.unparse(node.func))
            if makes and isinstance(key, ast.Constant) and len(str(key.value)) == 1:
                yield (
                    file.name,
                    key.value,
                    None if isinstance(label, ast.Name) else ast.unparse(label),
                )


def test_each_choice_in_the_source_keeps_to_the_meaning_of_its_key():
    choices = list(written_choices())
    assert len(choices) > 50
    assert [one for one in choices if one[1] in THE_SCREENS_OWN] == []
    assert [one for one in choices if one[2] and not fits(*one[1:])] == []


@needs_git
@pytest.mark.parametrize("layout", LAYOUTS)
def test_so_does_each_choice_about_a_sample_and_no_item_has_a_key_twice(layout, tmp_path):
    with open_demo(layout, tmp_path / "demo") as broker:
        findings = [item.finding for item in Review(broker).items(everything=True)]
        findings += [item.finding for item in Review(broker, WHAT_HAS_ENDED).items()]
    for finding in findings:
        assert len({choice.key for choice in finding.choices}) == len(finding.choices)
        assert [one[:2] for one in finding.choices if not fits(one.key, one.label)] == []
