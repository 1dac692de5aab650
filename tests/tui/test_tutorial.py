"""docs/tutorial.md, followed row by row: press what it says, and see what it has in bold."""

import re

from memtend.cli.demo import RecordedAnswer, open_demo
from repositories import needs_git
from support import PROJECT, text


def steps():
    page = (PROJECT / "docs/tutorial.md").read_text(encoding="utf-8")
    for pressed, happens in re.findall(r"(?m)^\| (`.*?) \| (.*) \|$", page):
        pairs = re.findall(r"`(.+?)`|“(.+?)”", pressed)
        keys = [f"={typed}" if typed else key.replace("esc", "escape") for key, typed in pairs]
        yield keys, re.findall(r"\*\*(.+?)\*\*", happens)


@needs_git
def test_the_tutorial_can_be_followed(browse, tmp_path):
    with open_demo("claude", tmp_path / "demo") as demo:
        user = browse(demo, (160, 44))
        user.app.program = RecordedAnswer("claude")
        for keys, phrases in steps():
            screen = user.press(*keys).screen
            assert phrases and all(one in screen for one in phrases), f"{keys}\n{screen}"
        release = text(demo, "project_release.md")
        assert "make release" in release and "ship" not in release + text(demo, "MEMORY.md")
        assert "restarted" in text(demo, "project_testing.md")
