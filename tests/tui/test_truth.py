import pytest

from memtend.cli.demo import open_demo
from memtend.core.actions.corrections import correct
from memtend.core.actions.echoes import find_echoes
from memtend.core.actions.facts import add
from memtend.core.plan import Correction
from memtend.core.review.session import Review
from repositories import needs_git
from support import ref, text, tree

pytestmark = needs_git


@pytest.fixture
def demo(tmp_path):
    with open_demo("claude", tmp_path / "demo") as broker:
        yield broker


def test_the_demo_has_each_rule_and_a_proposal(demo):
    rules = [item.finding.rule for item in Review(demo).items()]
    assert rules[:2] == ["proposal", "pending"]
    assert {"gone", "version", "repeat", "copy", "evidence-gone"} < set(rules)


def test_a_line_in_doubt_is_marked_where_it_stands(browse, demo):
    user = browse(demo).go_to("ship.sh")
    assert "scripts/ship.sh has gone" in user.screen
    assert "scripts/ship.sh has gone" not in user.press("x", "enter").screen


def test_a_proposal_takes_one_key_and_a_story_two(browse, demo):
    before, user = tree(demo.root), browse(demo).press("w")
    assert 'cron: "0 9 * * TUE"' in user.screen and "The agent claims" in user.screen
    user.press("enter")
    assert "Friday" not in text(demo, "project_release.md") + text(demo, "MEMORY.md")
    accepted = tree(demo.root)
    assert "#41 was closed by" in user.press("enter").screen and tree(demo.root) == accepted
    user.press("x", "enter")
    assert not any(b"#41" in data for data in tree(demo.root).values())
    user.press("u", "u")
    assert tree(demo.root) == before and "The agent claims" in user.screen


def test_the_last_screen_tells_of_the_audit(browse, demo):
    user = browse(demo).press("w")
    assert "memtend audit --store" in user.press(*"n" * len(list(Review(demo).items()))).screen


def test_a_description_in_other_words_is_mended_with_its_fact(browse, demo):
    user = browse(demo).go_to("Tag from main").press("x")
    assert "Are these still right?" in user.screen
    user.press("e", "ctrl+u", "=Anything goes", "enter", "enter")
    assert "description: Anything goes" in text(demo, "project_release.md")
    assert len(demo.log()) == 1


def test_a_bundle_opens_into_its_members(browse, open_store):
    files = {f"n{n}.md": f"---\ndescription: Pot {n}\n---\nSee [x](gone{n}.md)\n" for n in range(6)}
    broker = open_store(files, "plain")
    Review(broker).end()
    user = browse(broker).press("w")
    assert "6 of a kind" in user.screen
    assert "1 of 6" in user.press("l").screen


@pytest.mark.parametrize(
    ("other", "stays"),
    [("Run `scripts/ship.sh`", False), ("`scripts/ship.sh` and `ci/deploy.yml` are linted", True)],
)
def test_a_line_that_says_more_is_not_removed_with_a_story(demo, other, stays):
    path, old = "project_release.md", "Run `scripts/ship.sh`, then push the tag."
    demo.apply(add(demo.view, "user_wren", other))
    plan = correct(demo.view, [Correction(ref(demo.view, path, old), "")])
    also = (Correction(ref(demo.view, "user_wren.md", other), ""),)
    plan = plan._replace(endings=tuple(one._replace(also=also) for one in plan.endings))
    echoes = {echo.ref.path: echo for echo in find_echoes(demo.view, plan, lambda text: ())}
    assert echoes["user_wren.md"].is_certain != stays
