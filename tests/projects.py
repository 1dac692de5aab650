"""A small project with a Claude Code store in it, and the review's questions about that."""

import json
import os
from datetime import datetime

from memtend.core.agents.claude.projects import memory_of
from memtend.core.finding import Answer
from memtend.core.review.session import Review
from repositories import commit
from support import write

STORE = ".claude/memory"
JANUARY, MARCH, JUNE, YESTERDAY = (
    f"2026-{day}T12:00:00Z" for day in ("01-10", "03-10", "06-10", "12-20")
)
CODE = {
    "src/kiln.py": "MAX_CONE = 6\n\n\ndef fire_kiln(cone):\n    return min(cone, MAX_CONE)\n",
    "scripts/ship.sh": "rsync -a dist/ shop:/srv\n",
    "package.json": json.dumps(
        {"scripts": {"glaze": "node g.js"}, "dependencies": {"moment": "^2.0"}}, indent=1
    ),
    ".gitignore": ".env\n",
}


def start(folder, memory, code=CODE, when=MARCH):
    """Commit the code in January, and the memory later."""
    commit(folder, code, "Start", JANUARY)
    return commit(
        folder, {f"{STORE}/{path}": text for path, text in memory.items()}, "Remember", when
    )


def change(project, files, message="Work", when=JUNE):
    """Commit changes to the project. A file set to None is deleted."""
    for path in [path for path, text in files.items() if text is None]:
        (project / path).unlink()
    return commit(
        project, {p: text for p, text in files.items() if text is not None}, message, when
    )


def outside_git(project, home, memory, when=MARCH):
    """Write a store where Claude Code keeps it, with files that were last changed at that time."""
    root = write(memory_of(project, home), memory)
    for file in root.iterdir():
        os.utime(file, (datetime.fromisoformat(when).timestamp(),) * 2)
    return root


def entry(description, *facts, type="project"):
    lines = "".join(f"- {fact}\n" for fact in facts)
    return f"---\nname: note\ndescription: '{description}'\ntype: {type}\n---\n\n{lines}"


def questions(broker, kind="Still true?"):
    broker.refresh()
    return [item.finding for item in Review(broker).items() if item.kind.title == kind]


def choose(broker, finding, key, text=""):
    """The Plan of one of a finding's choices."""
    (choice,) = [choice for choice in finding.choices if choice.key == key]
    return choice.act(broker.view, Answer(text))
