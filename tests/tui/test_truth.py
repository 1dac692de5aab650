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


def test_the_demo_has_each_rule(demo):
    rules = {item.finding.rule for item in Review(demo).items(everything=True)}
    assert {"pending", "gone", "version", "repeat", "copy", "evidence-gone"} < rules


def test_a_line_in_doubt_is_marked_where_it_stands(browse, demo):
    user = browse(demo).go_to("ship.sh")
    assert "scripts/ship.sh has gone" in user.screen
    assert "has gone" not in user.press("j").screen and "│!" in user.screen
    user.press("k")
    assert "scripts/ship.sh has gone" not in user.press("x", "enter").screen


def test_a_story_takes_two_keys(browse, demo):
    before, user = tree(demo.root), browse(demo).press("w", "n", "n")
    assert "#41 was closed by" in user.press("enter").screen and tree(demo.root) == before
    user.press("x", "enter")
    assert not any(b"#41" in data for data in tree(demo.root).values())
    assert "#41 was closed by" in user.press("u").screen and tree(demo.root) == before


def test_the_last_screen_tells_of_the_agent(browse, demo):
    user = browse(demo).press("w")
    assert "Press ! to ask" in user.press(*"n" * len(list(Review(demo).items()))).screen


def test_a_summary_is_shown_only_if_it_has_words_that_go(browse, demo):
    user = browse(demo).go_to("Tag from main").press("x")
    assert "Said elsewhere" not in user.screen
    assert "Said elsewhere" in user.go_to("ship.sh").press("x").screen
    user.press("e", "ctrl+u", "=Anything goes", "enter", "enter")
    assert "description: Anything goes" in text(demo, "project_release.md")
    assert len(demo.log()) == 2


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
